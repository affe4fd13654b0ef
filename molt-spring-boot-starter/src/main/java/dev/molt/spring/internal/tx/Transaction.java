package dev.molt.spring.internal.tx;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Write;
import dev.molt.internal.format.Name;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has done to the caches, which only it can see until it ends. Asynchronous
 * methods add to it from other threads, even after its end.
 */
public final class Transaction {
  /** Past this many encoded values, fills are dropped and puts become evicts. */
  static final int MOST_VALUES = 10_000;

  /** What a transaction knows of a key. */
  public sealed interface Memory {
    /** Says whether it has changed the key, which the cache cannot know yet. */
    default boolean isOwnChange() {
      return this instanceof Own
          || this instanceof Invalidated
          || (this instanceof Loaded loaded && loaded.afterChange());
    }

    /** It has not touched the key. */
    record Untouched() implements Memory {}

    /** It has invalidated the key, so what the cache holds is old to it. */
    record Invalidated() implements Memory {}

    /** It has put this value, which it did not load. */
    record Own(Write value) implements Memory {}

    /** It has loaded this value, which is current for as long as the fence stands. */
    record Loaded(Write value, OptionalLong fence, boolean afterChange) implements Memory {
      /** Says whether nobody has invalidated the key between that load and this one. */
      public boolean standsAt(Load later) {
        return fence.isPresent() && fence.equals(later.fence());
      }
    }
  }

  private record Committing(Thread thread, Outbox outbox) {}

  private final boolean readOnly;
  private final Set<Name> invalidated = new HashSet<>();
  private final Map<Key, Memory> values = new HashMap<>();
  private final Map<Name, List<Key>> dependants = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();
  private final List<Write> fills = new ArrayList<>();
  private final List<Runnable> receipts = new CopyOnWriteArrayList<>();
  private volatile @Nullable Committing committing;
  private int held;
  private boolean ended;
  private boolean committed;

  Transaction(boolean readOnly) {
    this.readOnly = readOnly;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  public synchronized Memory recall(Key key) {
    Memory value = values.get(key);
    if (value != null) {
      return value;
    }
    return !invalidated.isEmpty() && namesOf(key).anyMatch(invalidated::contains)
        ? new Memory.Invalidated()
        : new Memory.Untouched();
  }

  /** Keeps changes for the end. The future is pending only if the end has come. */
  CompletableFuture<?> add(List<Change> added) {
    boolean kept;
    boolean storing;
    synchronized (this) {
      kept = !ended;
      storing = committed;
      if (kept) {
        added.forEach(this::keep);
      }
    }
    if (!kept) {
      return Delivery.of(storing ? added : withoutValues(added));
    }
    Committing now = committing;
    if (now != null && now.thread().equals(Thread.currentThread())) {
      receipts.add(now.outbox().write(added));
    }
    return completedFuture(null);
  }

  /** Writes the changes so far, and later those that JPA's last flush and other callbacks make. */
  void writeTo(Outbox outbox) {
    List<Change> soFar;
    synchronized (this) {
      soFar = List.copyOf(changes);
    }
    receipts.add(outbox.write(soFar));
    committing = new Committing(Thread.currentThread(), outbox);
  }

  private void keep(Change change) {
    for (Invalidation invalidation : change.invalidations()) {
      invalidated.add(invalidation.name());
      List<Key> covered = dependants.remove(invalidation.name());
      if (covered != null) {
        covered.forEach(values::remove);
      }
    }
    Write put = change.put();
    changes.add(
        put != null && remember(put.key(), afterChange(put)) ? change : change.withoutValue());
  }

  private static Memory afterChange(Write value) {
    return value
        .load()
        .<Memory>map(load -> new Memory.Loaded(value, load.fence(), true))
        .orElseGet(() -> new Memory.Own(value));
  }

  /** Keeps a fill for after the commit. */
  public void fill(Write fill, OptionalLong fence) {
    boolean storing;
    synchronized (this) {
      if (!ended && hasRoom()) {
        fills.add(fill);
        if (fence.isPresent() && isFreeOfOwnChanges(fill.key())) {
          remember(fill.key(), new Memory.Loaded(fill, fence, false));
        } else {
          held++;
        }
        return;
      }
      storing = committed;
    }
    Futures.detach(storing ? fill.send() : fill.drop());
  }

  private boolean isFreeOfOwnChanges(Key key) {
    return namesOf(key).noneMatch(invalidated::contains);
  }

  /** Keeps a value for this transaction's own reads alone. */
  public synchronized void reloaded(Write value) {
    if (!ended) {
      remember(value.key(), afterChange(value));
    }
  }

  private boolean remember(Key key, Memory value) {
    if (!hasRoom()) {
      return false;
    }
    held++;
    if (key.isCacheable()) {
      values.put(key, value);
      namesOf(key)
          .forEach(name -> dependants.computeIfAbsent(name, n -> new ArrayList<>(1)).add(key));
    }
    return true;
  }

  private boolean hasRoom() {
    return held < MOST_VALUES;
  }

  private static Stream<Name> namesOf(Key key) {
    return key.isCacheable()
        ? Stream.concat(Stream.of(key.address().entry()), key.address().tokens().stream())
        : Stream.empty();
  }

  /** Gives up every value so far, because the source may never hold it. */
  void forgetValues() {
    List<Write> dropped;
    synchronized (this) {
      changes.replaceAll(Change::withoutValue);
      dropped = List.copyOf(fills);
      fills.clear();
      values.clear();
      dependants.clear();
      held = 0;
    }
    dropped.forEach(fill -> Futures.detach(fill.drop()));
  }

  /** Sends what was kept. Only the first call counts. */
  CompletableFuture<?> end(boolean hasCommitted) {
    List<Change> due;
    List<Write> filling = new ArrayList<>();
    List<Write> superseded = new ArrayList<>();
    synchronized (this) {
      if (ended) {
        return completedFuture(null);
      }
      ended = true;
      committed = hasCommitted;
      due = hasCommitted ? List.copyOf(changes) : withoutValues(changes);
      if (hasCommitted) {
        // A fill of a key that changed later is a value from before the change.
        fills.forEach(fill -> (isFreeOfOwnChanges(fill.key()) ? filling : superseded).add(fill));
      }
      changes.clear();
      invalidated.clear();
    }
    superseded.forEach(Write::supersede);
    CompletableFuture<?> filled = Futures.all(filling.stream().map(Write::send).toList());
    forgetValues();
    CompletableFuture<?> sent = CompletableFuture.allOf(filled, Delivery.of(due));
    return receipts.isEmpty() ? sent : sent.thenRun(() -> receipts.forEach(Runnable::run));
  }

  private static List<Change> withoutValues(List<Change> changes) {
    return changes.stream().map(Change::withoutValue).toList();
  }
}
