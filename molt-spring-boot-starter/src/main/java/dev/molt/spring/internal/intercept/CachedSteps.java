package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Hit;
import dev.molt.internal.store.Futures;
import dev.molt.spring.internal.cache.Read;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Outcome;
import dev.molt.spring.internal.tx.Situation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
final class CachedSteps implements Call.Steps {
  private final CachedCall call;
  private final Surroundings surroundings;
  private final Situation situation;
  private final Reads reads;
  private final Puts puts;
  private final List<Change> earlyEvicts = new ArrayList<>(0);
  private final List<Use> lateEvicts = new ArrayList<>(0);
  private final @Nullable CompletableFuture<?> evictedEarly;
  private volatile boolean ran;

  CachedSteps(CachedCall call, Surroundings surroundings) {
    this.call = call;
    this.surroundings = surroundings;
    situation = surroundings.situation();
    // A missing scope is refused here, before the method has changed anything.
    reads = new Reads(call, surroundings);
    puts = new Puts(call, surroundings);
    call.lateEvicts.forEach(use -> lateEvicts.add(use.in(surroundings).checked()));
    call.earlyEvicts.forEach(use -> earlyEvicts.add(use.in(surroundings).invalidation(null)));
    evictedEarly = earlyEvicts.isEmpty() ? null : situation.applyNow(earlyEvicts);
  }

  @Override
  public Optional<Hit> lookUp() {
    if (evictedEarly != null) {
      Waiting.unlessOnEventLoop(evictedEarly);
    }
    return unlessPutting(reads.lookUp());
  }

  @Override
  public CompletableFuture<Optional<Hit>> lookUpAsync() {
    // Without reads nothing is waited for, so the method starts on its caller's thread.
    boolean waits = evictedEarly != null && !call.reads.isEmpty();
    CompletableFuture<?> ready =
        waits ? Objects.requireNonNull(evictedEarly) : completedFuture(null);
    return ready.thenCompose(evicted -> reads.lookUpAsync()).thenApply(this::unlessPutting);
  }

  /** A method with a {@code CachePut} runs even after a hit. */
  private Optional<Hit> unlessPutting(Optional<Hit> hit) {
    return puts.areExpected() ? Optional.empty() : hit;
  }

  @Override
  public <T extends @Nullable Object> T run(Supplier<T> method) {
    ran = true;
    puts.begin();
    return reads.run(method);
  }

  @Override
  public Nesting nesting() {
    return reads.nesting(surroundings.nesting());
  }

  @Override
  public CompletableFuture<?> returned(
      @Nullable Object value, @Nullable Object result, Outcome outcome, boolean onThisThread) {
    if (!ran && lateEvicts.isEmpty()) {
      return completedFuture(null);
    }
    List<Read> fills;
    List<Supplier<Change>> changes = new ArrayList<>();
    try {
      fills = reads.toFill(value, outcome);
      if (outcome.committed()) {
        // Readers have had time to store the old rows again.
        earlyEvicts.forEach(evict -> changes.add(() -> evict));
      }
      changes.addAll(ran ? puts.finish(value, outcome) : List.of());
      for (Use use : lateEvicts) {
        if (use.operation().applies(result)) {
          Change evict = use.invalidation(result);
          changes.add(() -> evict);
        }
      }
    } catch (RuntimeException badExpression) {
      // The method has done its work all the same.
      Futures.detach(invalidateAnyway());
      throw badExpression;
    }
    Supplier<CompletableFuture<Void>> store =
        () -> {
          fills.forEach(read -> read.fill(value));
          List<CompletableFuture<?>> sent = new ArrayList<>(fills.size() + 2);
          fills.forEach(read -> sent.add(read.load().landed()));
          sent.add(situation.apply(changes.stream().map(Supplier::get).toList()));
          Optional.ofNullable(evictedEarly).ifPresent(sent::add);
          return Futures.all(sent);
        };
    if (onThisThread || (fills.isEmpty() && call.puts.isEmpty())) {
      return store.get();
    }
    Use any = call.puts.isEmpty() ? call.reads.get(0).use() : call.puts.get(0);
    return completedFuture(store).thenComposeAsync(Supplier::get, any.engine().shared().workers());
  }

  @Override
  public Optional<Hit> failed(Throwable failure) {
    return reads.fail(failure);
  }

  @Override
  public CompletableFuture<?> invalidateAnyway() {
    return situation.apply(known());
  }

  @Override
  public List<Change> known() {
    return withoutResult(use -> use.invalidationWithoutResult().stream());
  }

  @Override
  public List<Change> covering() {
    return withoutResult(
        use -> Stream.of(use.invalidationWithoutResult().orElseGet(use::clearing)));
  }

  private List<Change> withoutResult(Function<Use, Stream<Change>> change) {
    Stream<Use> late = Stream.concat(puts.uses().stream(), lateEvicts.stream());
    return Stream.concat(earlyEvicts.stream(), late.filter(call::mayApply).flatMap(change))
        .toList();
  }

  @Override
  public void close() {
    reads.close();
  }
}
