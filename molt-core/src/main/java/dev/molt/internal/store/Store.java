package dev.molt.internal.store;

import dev.molt.internal.format.BoardLine;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.spi.StoreStats;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps entries, tokens and leases.
 *
 * <p>No method blocks and no future fails: trouble is an {@link Unavailable} outcome within the
 * store's timeout. Futures may complete on an I/O thread. Calls for one stripe take effect in the
 * order in which they were made.
 */
public interface Store extends AutoCloseable {

  /** How long a generation token lives unless it is kept or an entry needs it for longer. */
  long GENERATION_LIFE_MILLIS = 3_600_000;

  /** How long after a put that followed a miss another put may follow the same miss. */
  long AFTER_MISS_MILLIS = 3_000;

  /** How long a lease stays after a load has ended with no fill, for those who waited for it. */
  long UNUSED_LEASE_MILLIS = 5_000;

  /** How long a token's list of marks lives after a name under it was last dropped. */
  long MARKS_MILLIS = 300_000;

  /** How long after a clear or an outage leases say that the cache is still refilling. */
  long RECOVERY_MICROS = 10_000_000;

  /** Returns the entry if all its tokens are current. */
  CompletableFuture<Fetched> read(Address address);

  /** Makes several calls so that their commands leave together. They may run on an I/O thread. */
  default <T> CompletableFuture<T> together(Supplier<CompletableFuture<T>> calls) {
    return calls.get();
  }

  /** Whether the store answers for an address. */
  enum Reach {
    UP,
    /** It is late with an answer, or is about to be used again. */
    STALLED,
    /** It cannot be reached, for no longer than a stall so far. */
    LOST,
    DOWN
  }

  /** Says whether the address lies on a server that answers, but on which Molt does not cache. */
  default boolean declines(Address address) {
    return false;
  }

  default long readTimeoutNanos() {
    return 100_000_000;
  }

  /** Closes every connection until {@link #resume}. Both block for a bounded time. */
  default void suspend() {}

  default void resume() {}

  /** Is asked after a read has got no answer. It sends nothing. */
  default Reach reach(Address address) {
    return Reach.DOWN;
  }

  /**
   * Creates missing tokens, then returns the lease, or a valid entry that was not rejected. That
   * comes without its plain key, which may be in another slot.
   */
  CompletableFuture<Acquired> acquire(Address address, LeaseRequest request);

  /** Says whether the same holder still has the lease, with its deadline ahead. */
  CompletableFuture<Answer> isHeld(Address address, Lease lease);

  /** Stores the entry and deletes the lease, if the lease and its tokens are unchanged. */
  CompletableFuture<Answer> fill(Address address, Lease lease, Content content);

  /** Does what {@link #fill} does, and sets the mark. If refused, it evicts any other value. */
  CompletableFuture<Written> put(Address address, Lease lease, Content content, Contest contest);

  /**
   * Creates the missing tokens and anchors of a load's claims, keeps them for at least this long,
   * and says which claims hold. Every later invalidation changes the id that it gives.
   */
  CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis);

  /** Settles one claim on a token, which gets this id if it is missing. */
  default CompletableFuture<Settled> propose(Claim claim, long lifeMillis, long id) {
    return CompletableFuture.completedFuture(Unavailable.DECLINED);
  }

  /** Says whether each dependency still has its id. They need not be read at one moment. */
  CompletableFuture<Answer> areCurrent(Dependencies.Part dependencies);

  /**
   * Takes note of plain bytes that no entry vouches for. If {@code wanted}, says whether they are
   * another client's and no clear can have been meant to delete them.
   */
  default CompletableFuture<Answer> sawForeign(
      Address address, Fetched.Loose bytes, boolean wanted) {
    return CompletableFuture.completedFuture(Answer.Given.NO);
  }

  /** Says that Molt's own loads fill a prefix, so that its being empty shows no other client. */
  default void expectFills(Name generation) {}

  /**
   * Returns one more token for the entry of a plain key that may lie on another server. It has
   * another name once that server has restarted or failed over, which can bring back deleted bytes
   * while the voucher's own tokens stand (P3).
   */
  default Optional<Name> historyOf(PlainKey plain) {
    return Optional.empty();
  }

  /** Completes when the sweeps that this instance's clears have started so far have ended. */
  default CompletableFuture<?> swept() {
    return CompletableFuture.completedFuture(true);
  }

  /** Ends the lease's deadline if this holder still has it. The lease stays as a fence. */
  void release(Address address, long holder, Lease.Ending ending);

  CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation);

  /** Creates a cache's generation tokens and keeps them alive until the store closes. */
  CompletableFuture<?> keep(Name generation);

  /** Says whether sending the invalidation now has a chance. */
  default boolean canReach(Invalidation invalidation) {
    return true;
  }

  /** Sets the one receiver of changes to keys that tracked reads have seen. */
  default void track(Tracker tracker) {}

  /** Sends a read of nothing, whose answer renews the window of an entry or of its plain key. */
  default void renewWindow(Address address, boolean ofPlainKey) {}

  /** Reads a token with tracking, and tells the tracker unless that fails. */
  default void reread(String tokenKey) {}

  /**
   * Shuts the windows until their connections have caught up with the present, except that of an
   * entry whose own connection has just answered.
   */
  default void shutWindows(@Nullable Address except) {}

  /**
   * Makes the writers of names in the address's stripe wait one window, and has the stripe's alarm
   * reported when that ends.
   *
   * @param names their {@link Name#hash hashes}
   */
  default CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    return CompletableFuture.completedFuture(Held.NOTHING);
  }

  /** Says whether the plain keys of a generation are known to have no writer without Molt. */
  default boolean isAlone(Name generation) {
    return true;
  }

  /** Says whether other processes use this store, and so whether it has boards. */
  default boolean isShared() {
    return false;
  }

  /** Completes with nothing if the store does not answer. */
  default CompletableFuture<Optional<List<BoardLine>>> readBoard(Name board) {
    return CompletableFuture.completedFuture(Optional.empty());
  }

  /** Says no if the board is full. */
  default CompletableFuture<Answer> post(Name board, BoardLine line) {
    return CompletableFuture.completedFuture(Unavailable.DECLINED);
  }

  /** Says whether the store is not closed yet. */
  boolean isOpen();

  /** Names the store for people, without credentials. */
  String describe();

  default boolean isHealthy() {
    return true;
  }

  default List<StoreStats.Node> nodes() {
    return List.of();
  }

  @Override
  void close();
}
