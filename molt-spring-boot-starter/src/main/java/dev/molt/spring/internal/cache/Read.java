package dev.molt.spring.internal.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Lookup;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transaction;
import dev.molt.spring.internal.tx.Transaction.Memory;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One caller's read of one key: a hit, or a load that is ended as its situation demands. */
public final class Read {
  private final CacheEngine engine;
  private final Key key;
  private final Caller caller;
  private final @Nullable Transaction transaction;
  private final Memory memory;
  private volatile @Nullable Load load;

  /** Takes a caller that has been {@link Situation#of put in} the situation. */
  public Read(CacheEngine engine, Key key, Caller caller, Situation situation) {
    this.engine = engine;
    this.key = key;
    this.caller = caller;
    transaction = caller.bypassing() ? null : situation.transaction();
    memory = caller.bypassing() ? new Memory.Untouched() : situation.recall(key);
  }

  /** Blocks until there is a hit, or it is this caller's turn to {@link #load}. */
  public Optional<Hit> lookUp() {
    Optional<Hit> own = ownValue();
    return own.isPresent() ? own : found(engine.lookup(key, reader()));
  }

  public CompletableFuture<Optional<Hit>> lookUpAsync() {
    if (memory instanceof Memory.Own) {
      return CompletableFuture.supplyAsync(this::ownValue, engine.shared().workers())
          .thenCompose(own -> own.isPresent() ? completedFuture(own) : lookUpInCache());
    }
    return lookUpInCache();
  }

  private CompletableFuture<Optional<Hit>> lookUpInCache() {
    return engine.lookupAsync(key, reader()).thenApply(this::found);
  }

  private Optional<Hit> ownValue() {
    return memory instanceof Memory.Own own ? own.value().read(caller.type()) : Optional.empty();
  }

  private Caller reader() {
    return memory.isOwnChange() ? caller.bypassingTheEntry() : caller;
  }

  private Optional<Hit> found(Lookup lookup) {
    if (lookup instanceof Hit hit) {
      return Optional.of(hit);
    }
    Load turn = (Load) lookup;
    load = turn;
    // Another instance's invalidation changes the fence, and counts inside a transaction too (P2).
    if (memory instanceof Memory.Loaded earlier && earlier.standsAt(turn)) {
      Optional<Hit> again = earlier.value().read(caller.type());
      again.ifPresent(hit -> turn.veto());
      return again;
    }
    return Optional.empty();
  }

  /** Returns the load that a lookup without a hit has begun. */
  public Load load() {
    return Objects.requireNonNull(load);
  }

  /** Ends the load with its value, which is encoded when this returns. */
  public void fill(@Nullable Object value) {
    if (transaction != null && memory.isOwnChange()) {
      // The put is never sent. It only encodes the value, so that each read gets its own copy.
      transaction.reloaded(load().asPut().prepare(value));
    } else if (transaction != null && !transaction.isReadOnly()) {
      transaction.fill(load().prepare(value), load().fence());
    } else {
      load().fill(value);
    }
  }

  /** Ends the load, if there is one that has not ended. */
  public void abandon() {
    Load begun = load;
    if (begun != null) {
      begun.abandon();
    }
  }
}
