package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.Put;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.spring.internal.cache.Waiting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a method with Spring's annotations, in Spring's order: early evicts, reads, the
 * method, fills, puts, late evicts.
 */
final class CacheRun extends Advice.Run {
  private record Leased(Target target, Key key, Put put) {}

  private final CacheAdvice advice;
  private final List<Target> puts = new ArrayList<>(0);
  private final List<Target> expectedPuts = new ArrayList<>(0);
  private final List<Leased> leased = new ArrayList<>(0);
  private final List<Change> earlyEvicts = new ArrayList<>(0);
  private final List<Target> lateEvicts = new ArrayList<>(0);
  private final @Nullable CompletableFuture<?> evictedEarly;
  private volatile boolean ran;
  private long startNanos;

  CacheRun(
      CacheAdvice advice,
      Transaction transaction,
      SourceCall around,
      Supplier<Map<Object, Object>> subscriber) {
    super(transaction, around);
    this.advice = advice;
    // A missing scope is refused here, before the method has changed anything.
    advice.reads.forEach(wanted -> wanted.addTo(call, subscriber));

    for (Target target : advice.puts) {
      Target put = target.refined(subscriber).checked();
      puts.add(put);
      if (advice.mayApply(put)) {
        expectedPuts.add(put);
      }
    }
    advice.lateEvicts.forEach(target -> lateEvicts.add(target.refined(subscriber).checked()));
    advice.earlyEvicts.forEach(
        target -> earlyEvicts.add(target.refined(subscriber).invalidation(null)));
    evictedEarly = earlyEvicts.isEmpty() ? null : transaction.submitNow(earlyEvicts).answered();
  }

  @Override
  Optional<Hit> lookUp() {
    if (evictedEarly != null) {
      Waiting.unlessOnEventLoop(evictedEarly);
    }
    return unlessPutting(call.lookUp());
  }

  @Override
  CompletableFuture<Optional<Hit>> lookUpAsync() {
    // Without reads nothing is waited for, so the method starts on its caller's thread.
    CompletableFuture<?> ready =
        evictedEarly == null || advice.reads.isEmpty() ? completedFuture(null) : evictedEarly;
    return ready.thenCompose(evicted -> call.lookUpAsync()).thenApply(this::unlessPutting);
  }

  @Override
  CompletableFuture<Optional<Hit>> lookUpHere() {
    if (evictedEarly != null && !advice.reads.isEmpty()) {
      evictedEarly.join();
    }
    return call.lookUpHere().thenApply(this::unlessPutting);
  }

  /** A method with a {@code CachePut} runs even after a hit. */
  private Optional<Hit> unlessPutting(Optional<Hit> hit) {
    return expectedPuts.isEmpty() ? hit : Optional.empty();
  }

  /**
   * Each put takes its lease first, so that two racing writers cannot leave the older value (P2).
   */
  @Override
  @Nullable Object proceed(Invoked invoked) {
    ran = true;
    startNanos = System.nanoTime();
    for (Target target : expectedPuts) {
      target.engine().beforePut(call);
      target
          .keyWithoutResult(() -> advice.tags(target, Expressions.NO_RESULT))
          .ifPresent(key -> leased.add(new Leased(target, key, beginPut(target, key))));
    }
    return call.run(
        () -> {
          if (!advice.reads.isEmpty()) {
            advice.interception.transactions.beforeLoad();
          }
          return invoked.proceed();
        });
  }

  /** The caller of a method that also changes a cache must wait for that. */
  @Override
  boolean hasSoftTimeout() {
    return puts.isEmpty() && lateEvicts.isEmpty() && earlyEvicts.isEmpty() && call.hasSoftTimeout();
  }

  @Override
  @Nullable Object elsewhere(
      Supplier<@Nullable Object> rest, Function<Hit, @Nullable Object> expired) {
    return call.runElsewhere(rest, advice.interception::decorated, advice::hasSameScopes, expired);
  }

  @Override
  Optional<Hit> threw(Throwable failure) {
    leased.forEach(unused -> unused.put.cancel());
    return super.threw(failure);
  }

  private Put beginPut(Target target, Key key) {
    return target.engine().beginPut(key, target.spec(), transaction, startNanos);
  }

  @Override
  CompletableFuture<?> returned(
      @Nullable Object value, @Nullable Object result, boolean mayEncode) {
    if (!ran && lateEvicts.isEmpty()) {
      return completedFuture(null);
    }
    try {
      if (call.mayHaveCommitted()) {
        // Readers have had time to store the old rows again.
        earlyEvicts.forEach(call::thenSubmit);
      }
      for (Target target : ran ? puts : List.<Target>of()) {
        if (target.operation().applies(value) && target.operation().allowsStoring(value)) {
          call.thenPut(putOf(target, value));
        }
      }
      leased.forEach(unused -> unused.put.cancel());
      for (Target target : lateEvicts) {
        if (target.operation().applies(result)) {
          call.thenSubmit(target.invalidation(result));
        }
      }
      CompletableFuture<?> sent = call.returned(value, mayEncode);
      return evictedEarly == null ? sent : CompletableFuture.allOf(sent, evictedEarly);
    } catch (RuntimeException badExpression) {
      // The method has done its work all the same.
      var unused = invalidateAnyway(true);
      throw badExpression;
    }
  }

  /** Spring evaluates the key after the method, which may be what gives an entity its id. */
  private Put putOf(Target target, @Nullable Object value) {
    Key key = target.key(target.operation().key(value), advice.tags(target, value));
    Optional<Leased> early =
        leased.stream()
            .filter(one -> one.target.equals(target) && one.key.isSameEntry(key))
            .findFirst();
    early.ifPresent(leased::remove);
    return early.map(Leased::put).orElseGet(() -> beginPut(target, key));
  }

  @Override
  public List<Change> known() {
    return withoutResult(target -> target.invalidationWithoutResult().stream());
  }

  @Override
  public List<Change> covering() {
    return withoutResult(
        target -> Stream.of(target.invalidationWithoutResult().orElseGet(target::clearing)));
  }

  private List<Change> withoutResult(Function<Target, Stream<Change>> change) {
    Stream<Target> late = Stream.concat(puts.stream(), lateEvicts.stream());
    return Stream.concat(earlyEvicts.stream(), late.filter(advice::mayApply).flatMap(change))
        .toList();
  }
}
