package dev.molt.spring.internal.intercept;

import dev.molt.spring.internal.cache.SpringCache;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperation;

/** One of Spring's annotations on one call. Spring evaluates its expressions. */
interface Operation {
  CacheOperation definition();

  List<SpringCache> caches();

  /** Evaluates {@code condition}, once. */
  boolean applies(@Nullable Object result);

  /** Evaluates {@code unless}. */
  boolean allowsStoring(@Nullable Object value);

  /** Evaluates {@code key}, or asks the key generator. */
  Object key(@Nullable Object result);

  default boolean needsResult() {
    return Expressions.needsResult(definition().getKey())
        || Expressions.needsResult(definition().getCondition());
  }
}
