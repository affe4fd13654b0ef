package dev.molt.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.Transaction;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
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

  /** What the source's transaction may do. */
  public enum Kind {
    AUTO_COMMIT,
    READ_ONLY,
    READ_WRITE
  }

  /**
   * A value for the transaction's own reads.
   *
   * @param fence the lease id that it was loaded under, and is current under; empty for a put
   */
  public record OwnValue(OpenCache cache, CacheKey key, Payload payload, OptionalLong fence) {}

  /** A loaded value that waits for the commit. It is ended in exactly one way. */
  public interface HeldFill {
    CacheKey key();

    CompletableFuture<?> send();

    /** Gives it up. After a rollback that also takes back what other clients can see of it. */
    void drop(boolean rolledBack);
  }

  private record Committing(Thread thread, Outbox outbox) {}

  private final Kind kind;
  private final @Nullable Long snapshotNanos;
  private final Set<Name> invalidated = new HashSet<>();
  private final Map<CacheKey, OwnValue> values = new HashMap<>();
  private final Map<Name, List<CacheKey>> dependants = new HashMap<>();
  private final List<PendingChange> changes = new ArrayList<>();
  private final List<HeldFill> fills = new ArrayList<>();
  private final Queue<Consumer<Receipt>> rows = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Committing committing;
  private volatile boolean ended;
  private volatile boolean committed;
  private int held;

  /** Takes since when the source may look unchanged to the transaction, if before each call. */
  public DefaultTransaction(Kind kind, @Nullable Long snapshotNanos) {
    this.kind = kind;
    this.snapshotNanos = snapshotNanos;
    ended = kind == Kind.AUTO_COMMIT;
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
    return kind != Kind.AUTO_COMMIT;
  }

  /**
   * Says whether the transaction has changed the key, so that what the cache holds is old to it.
   */
  public boolean hasChanged(CacheKey key) {
    if (ended) {
      return false;
    }
    synchronized (this) {
      return isInvalidated(key);
    }
  }

  private boolean isInvalidated(CacheKey key) {
    return !invalidated.isEmpty() && namesOf(key).anyMatch(invalidated::contains);
  }

  /** Returns the value that was put or loaded in this cache under the same tokens, if any. */
  public @Nullable OwnValue valueOf(OpenCache cache, CacheKey key) {
    if (ended) {
      return null;
    }
    synchronized (this) {
      OwnValue own = values.get(key);
      return own != null && own.cache.equals(cache) && own.key.isSameEntry(key) ? own : null;
    }
  }

  @Override
  public Receipt submit(List<Change> added) {
    List<PendingChange> pending = pending(added);
    if (ended || !keep(pending)) {
      return PendingChange.send(committed ? pending : withoutValues(pending));
    }
    Committing now = committing;
    if (now != null && now.thread.equals(Thread.currentThread())) {
      rows.add(now.outbox.write(added));
    }
    return new PendingChange.Settled(false);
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
    return PendingChange.send(pending(added));
  }

  @SuppressWarnings("unchecked") // Only Molt implements Change.
  static List<PendingChange> pending(List<Change> changes) {
    return (List<PendingChange>) (List<?>) changes;
  }

  private synchronized boolean keep(List<PendingChange> added) {
    if (!ended) {
      added.forEach(this::keep);
    }
    return !ended;
  }

  private void keep(PendingChange change) {
    for (Invalidation invalidation : change.invalidations()) {
      invalidated.add(invalidation.name());
      requireNonNullElse(dependants.remove(invalidation.name()), List.<CacheKey>of())
          .forEach(values::remove);
    }
    LeasedPut.Value value = change.value();
    changes.add(held < MOST_VALUES ? change : change.withoutValue());
    if (value != null && value.payload != null) {
      OptionalLong fence = value.put.missFence();
      // A put that follows a miss holds a loaded value, which counts only while its fence stands.
      remember(
          new OwnValue(
              value.put.cache(),
              value.put.key(),
              value.payload,
              requireNonNullElse(fence, OptionalLong.empty())),
          fence == null || fence.isPresent());
    }
  }

  /** Keeps a loaded value for the transaction's own reads, and its fill for after the commit. */
  public void keepLoad(OwnValue value, @Nullable HeldFill fill) {
    synchronized (this) {
      if (!ended && held < MOST_VALUES) {
        Optional.ofNullable(fill).ifPresent(fills::add);
        // A change that came during the load has made its value old.
        remember(value, value.fence.isPresent() && (fill == null || !isInvalidated(value.key)));
        return;
      }
    }
    if (fill != null && committed) {
      Futures.detach(fill.send());
    } else if (fill != null) {
      fill.drop(true);
    }
  }

  private void remember(OwnValue value, boolean readable) {
    if (held++ < MOST_VALUES && readable) {
      values.put(value.key, value);
      namesOf(value.key)
          .forEach(
              name -> dependants.computeIfAbsent(name, n -> new ArrayList<>(1)).add(value.key));
    }
  }

  private static Stream<Name> namesOf(CacheKey key) {
    return key.isCacheable()
        ? Stream.concat(Stream.of(key.address().entry()), key.address().tokens().stream())
        : Stream.empty();
  }

  @Override
  public void writeTo(Outbox outbox) {
    List<Change> soFar;
    synchronized (this) {
      soFar = List.copyOf(changes);
    }
    rows.add(outbox.write(soFar));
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
      dependants.clear();
      held = 0;
    }
    dropped.forEach(fill -> fill.drop(true));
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
      due = hasCommitted ? List.copyOf(changes) : withoutValues(changes);
      if (hasCommitted) {
        // A fill of a key that changed later is a value from before the change.
        fills.forEach(fill -> (isInvalidated(fill.key()) ? superseded : filling).add(fill));
        fills.clear();
      }
      changes.clear();
      invalidated.clear();
    }
    superseded.forEach(fill -> fill.drop(false));
    CompletableFuture<?> filled = Futures.all(filling.stream().map(HeldFill::send).toList());
    discardValues();
    Receipt receipt = PendingChange.send(due);
    rows.forEach(row -> row.accept(receipt));
    return CompletableFuture.allOf(filled, receipt.answered());
  }

  private static List<PendingChange> withoutValues(List<PendingChange> changes) {
    return changes.stream().map(PendingChange::withoutValue).toList();
  }
}
