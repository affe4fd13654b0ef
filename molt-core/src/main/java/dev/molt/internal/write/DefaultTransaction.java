package dev.molt.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.Transaction;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has done to the caches, which only it can see until it ends. Auto-commit is
 * a transaction that has committed already, so it keeps nothing.
 */
public final class DefaultTransaction implements Transaction {
  /** Auto-commit for a caller that sees the source as it is now. */
  public static final DefaultTransaction NONE = new DefaultTransaction(Kind.AUTO_COMMIT, null);

  /** Past this many encoded values, fills are dropped and puts become evicts. */
  private static final int MOST_VALUES = 10_000;

  /** Past this many changes, each further one becomes a clear of its cache. */
  private static final int MOST_CHANGES = 50_000;

  /** What the source's transaction may do. */
  public enum Kind {
    AUTO_COMMIT,
    /** Auto-commit for a caller that holds a connection all the same. */
    CONNECTED,
    READ_ONLY,
    READ_WRITE
  }

  /**
   * A value for the transaction's own reads.
   *
   * @param fence the lease id that it was loaded under, and is current under; empty for a put
   * @param claims what it was built from
   */
  public record OwnValue(
      OpenCache cache, CacheKey key, Payload payload, OptionalLong fence, Claims claims) {}

  /**
   * A loaded value that waits for the commit.
   *
   * @param drop gives it up. After a rollback (true) that takes back what other clients can see.
   */
  public record HeldFill(
      CacheKey key, Claims claims, Supplier<CompletableFuture<?>> send, Consumer<Boolean> drop) {}

  private record Remembered(OwnValue value, int afterChanges) {}

  private record Committing(Thread thread, Outbox outbox) {}

  private final Kind kind;
  private final @Nullable Long snapshotNanos;
  private final Map<CacheKey, Remembered> values = new HashMap<>();

  /** For each name that it has invalidated, how many changes there were after the last to do so. */
  private final Map<Name, Integer> invalidated = new HashMap<>();

  /** The same for the parents of those names, which wide dependencies go by. */
  private final Map<Name, Integer> touched = new HashMap<>();

  private final List<PendingChange> changes = new ArrayList<>();
  private final Map<Object, PendingChange> widened = new LinkedHashMap<>();
  private final Map<Object, PendingChange> onCommit = new LinkedHashMap<>();
  private final List<HeldFill> fills = new ArrayList<>();
  private final Queue<Consumer<Receipt>> rows = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Committing committing;
  private volatile boolean ended;
  private volatile boolean committed;
  private int held;
  private volatile int changeCount;
  private boolean overflowed;

  /** Takes since when the source may look unchanged to the transaction, if before each call. */
  public DefaultTransaction(Kind kind, @Nullable Long snapshotNanos) {
    this.kind = kind;
    this.snapshotNanos = snapshotNanos;
    ended = !isActive();
    committed = ended;
  }

  public Kind kind() {
    return kind;
  }

  public @Nullable Long snapshotNanos() {
    return snapshotNanos;
  }

  /** Returns when the source was read by code that starts at the given time. */
  public long readsAsOf(long startNanos) {
    return snapshotNanos != null && snapshotNanos - startNanos < 0 ? snapshotNanos : startNanos;
  }

  @Override
  public boolean isActive() {
    return kind == Kind.READ_ONLY || kind == Kind.READ_WRITE;
  }

  /**
   * Says whether the transaction has changed the key, so that what the cache holds is old to it.
   */
  public synchronized boolean hasChanged(CacheKey key) {
    return isChangedAfter(0, key);
  }

  private boolean isChangedAfter(int count, CacheKey key) {
    return !invalidated.isEmpty()
        && key.isCacheable()
        && key.address().names().stream()
            .anyMatch(name -> invalidated.getOrDefault(name, 0) > count);
  }

  /** Says whether it has changed something that a value was built from. */
  public synchronized boolean hasChanged(List<Dependency> dependencies) {
    return isChangedAfter(0, dependencies);
  }

  public boolean hasChanges() {
    return changeCount > 0;
  }

  private boolean isChangedAfter(int count, List<Dependency> dependencies) {
    return !invalidated.isEmpty()
        && dependencies.stream()
            .anyMatch(on -> (on.wide() ? touched : invalidated).getOrDefault(on.name(), 0) > count);
  }

  /** Returns the value that was put or loaded in this cache under the same tokens, if any. */
  public synchronized @Nullable OwnValue valueOf(OpenCache cache, CacheKey key) {
    Remembered own = values.get(key);
    boolean same = own != null && own.value.cache.equals(cache) && own.value.key.isSameEntry(key);
    return own != null
            && same
            && !isChangedAfter(own.afterChanges, key)
            && !isChangedAfter(own.afterChanges, own.value.claims.dependencies())
        ? own.value
        : null;
  }

  @Override
  public Receipt submit(List<Change> added) {
    List<PendingChange> pending = pending(added);
    List<PendingChange> unkept = new ArrayList<>(0);
    if (ended || !keep(pending, unkept)) {
      return Batch.send(committed ? pending : withoutValues(pending));
    }
    Committing now = committing;
    if (now != null && now.thread.equals(Thread.currentThread())) {
      rows.add(now.outbox.write(added, () -> false));
    }
    return unkept.isEmpty() ? Batch.KEPT : Batch.send(unkept);
  }

  /** Submits one change, and returns {@link Receipt#answered}. */
  public CompletableFuture<Boolean> submit(Change change) {
    return submit(List.of(change)).answered();
  }

  @Override
  public Receipt submitNow(List<Change> added) {
    if (!ended) {
      submit(added);
    }
    return Batch.send(withoutValues(pending(added)));
  }

  @Override
  public synchronized void submitOnCommit(List<Change> added) {
    if (!ended) {
      for (PendingChange change : pending(added)) {
        onCommit.put(change.reach(), change);
        note(change);
      }
    }
  }

  @SuppressWarnings("unchecked") // Only Molt implements Change.
  static List<PendingChange> pending(List<Change> changes) {
    return (List<PendingChange>) (List<?>) changes;
  }

  /** Returns false after the end. What must be sent at once goes to {@code unkept}. */
  private synchronized boolean keep(List<PendingChange> added, List<PendingChange> unkept) {
    for (PendingChange change : ended ? List.<PendingChange>of() : added) {
      if (changeCount >= MOST_CHANGES) {
        overflow(change, unkept);
      } else {
        changes.add(held < MOST_VALUES || change.isOfStore() ? change : change.withoutValue());
        note(change);
      }
    }
    return !ended;
  }

  /** A clear would lose a store's data, so its changes go out at once, in their order. */
  private void overflow(PendingChange change, List<PendingChange> unkept) {
    if (!overflowed) {
      overflowed = true;
      changes.stream().filter(PendingChange::isOfStore).forEach(unkept::add);
      changes.removeIf(PendingChange::isOfStore);
      unkept.forEach(early -> early.invalidations().forEach(one -> invalidated.remove(one.name())));
      values.clear();
    }
    if (change.isOfStore()) {
      unkept.add(change);
      return;
    }
    change.beyondClears().ifPresent(unkept::add);
    PendingChange wide = change.widened();
    // Moved to the end, so that the caches keep the order of their last changes.
    widened.remove(wide.reach());
    widened.put(wide.reach(), wide);
    note(wide);
  }

  private void note(PendingChange change) {
    int count = changeCount + 1;
    changeCount = count;
    for (Invalidation one : change.invalidations()) {
      invalidated.put(one.name(), count);
      touched.put(one.parent(), count);
    }
    if (change.value() != null && (held++ < MOST_VALUES || change.isOfStore())) {
      remember(change.value().forOwnReads());
    }
  }

  private List<PendingChange> allChanges(boolean commits) {
    return Stream.of(
            changes, widened.values(), commits ? onCommit.values() : List.<PendingChange>of())
        .flatMap(Collection::stream)
        .toList();
  }

  /** Keeps a loaded value for the transaction's own reads, and its fill for after the commit. */
  public void keepLoad(OwnValue value, @Nullable HeldFill fill) {
    synchronized (this) {
      if (!ended && held < MOST_VALUES) {
        held++;
        Optional.ofNullable(fill).ifPresent(fills::add);
        // A change that came during the load has made its value old.
        remember(value.fence.isPresent() && (fill == null || !supersedes(fill)) ? value : null);
        return;
      }
    }
    if (fill != null && committed) {
      Futures.detach(fill.send.get());
    } else if (fill != null) {
      fill.drop.accept(true);
    }
  }

  private boolean supersedes(HeldFill fill) {
    return hasChanged(fill.key) || hasChanged(fill.claims.dependencies());
  }

  private void remember(@Nullable OwnValue value) {
    if (value != null) {
      values.put(value.key, new Remembered(value, changeCount));
    }
  }

  @Override
  public void writeTo(Outbox outbox) {
    List<Change> soFar;
    synchronized (this) {
      soFar = List.copyOf(allChanges(true));
    }
    rows.add(outbox.write(soFar, () -> false));
    committing = new Committing(Thread.currentThread(), outbox);
  }

  @Override
  public void discardValues() {
    List<HeldFill> dropped;
    synchronized (this) {
      changes.replaceAll(PendingChange::withoutValue);
      dropped = List.copyOf(fills);
      fills.clear();
      values.clear();

      held = 0;
    }
    dropped.forEach(fill -> fill.drop.accept(true));
  }

  @Override
  public CompletableFuture<?> end(boolean hasCommitted) {
    List<PendingChange> due;
    List<HeldFill> filling = new ArrayList<>();
    List<HeldFill> superseded = new ArrayList<>();
    synchronized (this) {
      if (ended) {
        return completedFuture(null);
      }
      committed = hasCommitted;
      ended = true;
      if (changeCount == 0 && held == 0 && rows.isEmpty()) {
        return completedFuture(null);
      }
      due = allChanges(hasCommitted);
      if (hasCommitted) {
        // A fill of a key that changed later is a value from before the change.
        fills.forEach(fill -> (supersedes(fill) ? superseded : filling).add(fill));
        fills.clear();
      }
      changes.clear();
      onCommit.clear();
      widened.clear();
      invalidated.clear();
      touched.clear();
    }
    superseded.forEach(fill -> fill.drop.accept(false));
    CompletableFuture<?> filled =
        Futures.all(filling.stream().map(fill -> fill.send.get()).toList());
    discardValues();
    Receipt receipt =
        Batch.send(
            hasCommitted
                ? due.stream().map(PendingChange::unlessAltered).toList()
                : withoutValues(due));
    rows.forEach(row -> row.accept(receipt));
    return CompletableFuture.allOf(filled, receipt.answered());
  }

  private static List<PendingChange> withoutValues(List<PendingChange> changes) {
    return changes.stream().map(PendingChange::withoutValue).toList();
  }
}
