package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Key;
import dev.molt.spi.CacheSettings;
import dev.molt.spring.internal.cache.SpringCache;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.expression.Expression;
import org.springframework.util.StringUtils;

/**
 * One call of a method with Spring's annotations. What Spring evaluates before the method is
 * evaluated here, on the calling thread.
 */
final class CachedCall implements Call {

  /**
   * A {@code Cacheable} whose condition holds.
   *
   * @param resolved the entry's key, unless it may depend on a subscriber's scopes
   */
  record Wanted(Use use, Object key, List<String> tags, @Nullable Key resolved) {
    /** A cache's own key function may read thread-locals, so it runs now if it can. */
    static Wanted of(Use use, Object key, List<String> tags) {
      CacheSettings settings = use.engine().settings();
      boolean scoped = !settings.scopes().isEmpty() || !settings.variants().isEmpty();
      return new Wanted(use, key, tags, scoped ? null : use.key(key, tags));
    }

    Key keyFor(Use situated) {
      return resolved == null ? situated.key(key, tags) : resolved;
    }
  }

  final Invoked invoked;
  final List<Wanted> reads = new ArrayList<>(1);
  final List<Use> puts = new ArrayList<>(0);
  final List<Use> earlyEvicts = new ArrayList<>(0);
  final List<Use> lateEvicts = new ArrayList<>(0);

  private final Expressions expressions;
  private final Sources sources;

  CachedCall(Invoked invoked, List<Operation> operations, Interception interception) {
    this.invoked = invoked;
    expressions = interception.expressions;
    sources = interception.sources;
    operations.forEach(this::sort);
  }

  private void sort(Operation operation) {
    CacheOperation definition = operation.definition();
    if (definition instanceof CacheableOperation && operation.applies(null)) {
      Object key = operation.key(null);
      List<String> tags = tags(Expressions.NO_RESULT);
      forEachUse(operation, use -> reads.add(Wanted.of(use, key, tags)));
    } else if (definition instanceof CachePutOperation) {
      forEachUse(operation, puts::add);
    } else if (definition instanceof CacheEvictOperation evict && !evict.isBeforeInvocation()) {
      forEachUse(operation, lateEvicts::add);
    } else if (definition instanceof CacheEvictOperation && operation.applies(null)) {
      forEachUse(operation, earlyEvicts::add);
    }
  }

  private void forEachUse(Operation operation, Consumer<Use> action) {
    for (SpringCache cache : operation.caches()) {
      action.accept(Use.of(operation, cache, invoked.method(), sources));
    }
  }

  List<String> tags(@Nullable Object result) {
    List<Expression> tags = invoked.method().tags();
    return tags.isEmpty() ? List.of() : expressions.tags(tags, invoked, "result", result);
  }

  /** Says whether an annotation's condition can hold, without the method's result. */
  boolean mayApply(Use use) {
    String condition = use.operation().definition().getCondition();
    return !StringUtils.hasText(condition) || expressions.mayHold(condition, invoked);
  }

  @Override
  public boolean needsResult() {
    return !reads.isEmpty()
        || !puts.isEmpty()
        || lateEvicts.stream().anyMatch(use -> use.operation().needsResult());
  }

  @Override
  public Steps start(Surroundings surroundings) {
    return new CachedSteps(this, surroundings);
  }
}
