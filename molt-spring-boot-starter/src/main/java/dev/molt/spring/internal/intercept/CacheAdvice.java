package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Key;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.spi.CacheSettings;
import dev.molt.spring.internal.intercept.MoltCacheInterceptor.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.StringUtils;

/**
 * One call of a method with Spring's annotations. What Spring evaluates before the method is
 * evaluated here, on the calling thread.
 */
final class CacheAdvice implements Advice {
  /** A {@code Cacheable} whose condition holds. It adds its read to a run's call. */
  interface Wanted {
    void addTo(SourceCall call, Supplier<Map<Object, Object>> subscriber);
  }

  final List<Wanted> reads = new ArrayList<>(1);
  final List<Target> readTargets = new ArrayList<>(1);
  final List<Target> puts = new ArrayList<>(0);
  final List<Target> earlyEvicts = new ArrayList<>(0);
  final List<Target> lateEvicts = new ArrayList<>(0);
  private final Invoked invoked;
  final Interception interception;

  CacheAdvice(Invoked invoked, List<Operation> operations, Interception interception) {
    this.invoked = invoked;
    this.interception = interception;
    operations.forEach(this::sort);
  }

  private void sort(Operation operation) {
    CacheOperation definition = operation.definition();
    if (definition instanceof CacheableOperation && operation.applies(null)) {
      Object key = operation.key(null);
      List<String> tags = interception.tagsOf(invoked);
      forEachTarget(operation, readTargets::add);
      readTargets
          .subList(reads.size(), readTargets.size())
          .forEach(target -> reads.add(wanted(target, key, tags)));
    } else if (definition instanceof CacheableOperation) {
      operation.passOver();
    } else if (definition instanceof CachePutOperation) {
      forEachTarget(operation, puts::add);
    } else if (definition instanceof CacheEvictOperation evict && !evict.isBeforeInvocation()) {
      forEachTarget(operation, lateEvicts::add);
    } else if (definition instanceof CacheEvictOperation && operation.applies(null)) {
      forEachTarget(operation, earlyEvicts::add);
    }
  }

  /** A cache's own key function may read thread-locals, so it runs now if it needs no scopes. */
  private static Wanted wanted(Target target, Object key, List<String> tags) {
    CacheSettings settings = target.cache().settings();
    if (!settings.scopes().isEmpty() || !settings.variants().isEmpty()) {
      return (call, subscriber) -> target.readIn(call, target.refined(subscriber).key(key, tags));
    }
    Key resolved = target.key(key, tags);
    return (call, subscriber) -> target.readIn(call, resolved);
  }

  private void forEachTarget(Operation operation, Consumer<Target> action) {
    operation.caches.forEach(
        cache -> action.accept(interception.targetOf(invoked, operation, cache)));
  }

  /** Says whether this thread has the scopes of the caller's. */
  boolean hasSameScopes() {
    return readTargets.stream()
        .allMatch(target -> target.cache().scopes().onThisThread().equals(target.scopeValues()));
  }

  List<String> tags(Target put, @Nullable Object result) {
    return interception.tagsOf(invoked, put, result);
  }

  /** Says whether an annotation's condition can hold, without the method's result. */
  boolean mayApply(Target target) {
    String condition = target.operation().definition().getCondition();
    return !StringUtils.hasText(condition) || interception.expressions.mayHold(condition, invoked);
  }

  @Override
  public boolean needsResult() {
    return !reads.isEmpty()
        || !puts.isEmpty()
        || lateEvicts.stream().anyMatch(target -> target.operation().needsResult());
  }

  @Override
  public Run start(
      Transaction transaction, SourceCall around, Supplier<Map<Object, Object>> subscriber) {
    return new CacheRun(this, transaction, around, subscriber);
  }
}
