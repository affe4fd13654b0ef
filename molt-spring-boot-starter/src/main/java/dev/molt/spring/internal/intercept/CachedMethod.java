package dev.molt.spring.internal.intercept;

import dev.molt.adapter.ValueSpec;
import dev.molt.spring.CacheEvictAll;
import dev.molt.spring.CacheTags;
import dev.molt.spring.CacheTtl;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.ClearScope;
import dev.molt.spring.InvalidateTags;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.settings.Conversions;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.expression.Expression;
import org.springframework.util.ClassUtils;

/**
 * What Molt's annotations say of a method. A mistake in one is found here, at start-up.
 *
 * @param method the method as the target class has it
 * @param keyTags the tags of its entries that do not use the result
 * @param valueTags those that do
 * @param invalidatedTags the tags that it invalidates
 * @param clearedScope its {@code ClearScope}, if any
 * @param bulk its {@code CacheableAll}, if any
 * @param bulkEvict its {@code CacheEvictAll}, if any
 */
record CachedMethod(
    Method method,
    Class<?> targetClass,
    Returned returned,
    @Nullable Duration ttl,
    List<Expression> keyTags,
    List<Expression> valueTags,
    List<Expression> invalidatedTags,
    @Nullable String clearedScope,
    @Nullable BulkMethod bulk,
    @Nullable BulkEvict bulkEvict) {

  static CachedMethod of(Method called, Class<?> targetClass, Interception interception) {
    Method method =
        Proxy.isProxyClass(targetClass)
            ? called
            : AopUtils.getMostSpecificMethod(called, targetClass);
    Expressions expressions = interception.expressions;
    try {
      Returned returned = Returned.of(method, targetClass);
      CacheTtl ttl = find(CacheTtl.class, method, called);
      if (ttl == null) {
        ttl =
            Stream.of(method.getDeclaringClass(), called.getDeclaringClass())
                .map(type -> AnnotatedElementUtils.findMergedAnnotation(type, CacheTtl.class))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
      }
      CacheTags tags = find(CacheTags.class, method, called);
      InvalidateTags invalidated = find(InvalidateTags.class, method, called);
      ClearScope cleared = find(ClearScope.class, method, called);
      CacheableAll bulk = find(CacheableAll.class, method, called);
      CacheEvictAll bulkEvict = find(CacheEvictAll.class, method, called);
      List<Expression> allTags = tags == null ? List.of() : expressions.parseTags(tags.value());
      return new CachedMethod(
          method,
          targetClass,
          returned,
          ttl == null ? null : duration(interception.beans.resolveEmbeddedValue(ttl.value())),
          allTags.stream().filter(tag -> !Expressions.needsResult(tag)).toList(),
          allTags.stream().filter(Expressions::needsResult).toList(),
          invalidated == null ? List.of() : expressions.parseTags(invalidated.value()),
          cleared == null ? null : cleared.value().strip().toLowerCase(Locale.ROOT),
          bulk == null ? null : BulkMethod.of(bulk, method, returned, expressions),
          bulkEvict == null ? null : BulkEvict.of(bulkEvict, method, expressions));
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          ClassUtils.getQualifiedMethodName(method) + " cannot be cached: " + e.getMessage(), e);
    }
  }

  /** Says whether a method has one of the annotations that only Molt reads. */
  static boolean hasMoltAnnotation(Method method) {
    return Stream.of(
            CacheTtl.class,
            CacheTags.class,
            InvalidateTags.class,
            CacheableAll.class,
            CacheEvictAll.class)
        .anyMatch(type -> AnnotatedElementUtils.hasAnnotation(method, type));
  }

  /** Returns what this method's annotations and return type say of its values in a cache. */
  ValueSpec specIn(
      SpringCache cache,
      boolean asStore,
      @Nullable BiFunction<Object, @Nullable Object, Collection<String>> tagsOfValue) {
    return new ValueSpec(stored(), ttl == null ? cache.spec().ttl() : ttl, asStore, tagsOfValue);
  }

  List<Expression> tags() {
    return valueTags.isEmpty()
        ? keyTags
        : Stream.concat(keyTags.stream(), valueTags.stream()).toList();
  }

  Type stored() {
    return bulk == null ? returned.stored() : bulk.stored();
  }

  IllegalStateException mistake(String problem) {
    return new IllegalStateException(
        ClassUtils.getQualifiedMethodName(method) + " cannot be cached: " + problem);
  }

  private static <A extends Annotation> @Nullable A find(
      Class<A> type, Method specific, Method called) {
    A found = AnnotatedElementUtils.findMergedAnnotation(specific, type);
    return found != null ? found : AnnotatedElementUtils.findMergedAnnotation(called, type);
  }

  private static Duration duration(@Nullable String text) {
    if (text != null
        && Conversions.convert(text, Duration.class) instanceof Duration ttl
        && ttl.compareTo(Duration.ofMillis(1)) >= 0) {
      return ttl;
    }
    throw new IllegalArgumentException(
        "@CacheTtl must be 1ms or more and have a unit, as in 30s, 10m or 2h, but is '"
            + text
            + "'.");
  }
}
