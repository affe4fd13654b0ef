package dev.molt.internal.store;

/**
 * A key's lease as one acquire saw it. Times are microseconds on the store's clock.
 *
 * @param id the fence: every invalidation of the key changes it
 * @param holder the request that last took the lease
 * @param since the newest mark among the tokens when the lease was created
 * @param deadline until when others wait for the holder
 * @param failures how many holders have failed
 * @param vetoes how many holders loaded a value that must not be cached
 * @param stamp the token ids
 * @param rejectedStands whether the entry that the caller rejected is still there and valid
 * @param recovering whether the cache was cleared, or Redis emptied, just before
 * @param generationCreated when the generation token was created
 * @param clockOffset a lower bound of the store's clock less this JVM's
 */
@SuppressWarnings("ArrayRecordComponent") // The stamp is never compared or changed.
public record Lease(
    long id,
    long holder,
    long since,
    long deadline,
    int failures,
    int vetoes,
    long[] stamp,
    boolean rejectedStands,
    boolean recovering,
    long generationCreated,
    long clockOffset)
    implements Acquired {

  /** Why a holder gave the lease up with no fill. */
  public enum Ending {
    /** The load failed or was cancelled. */
    FAILED,
    /** The value must not be cached, so waiting for the next holder is no use either. */
    VETOED,
    /** The holder turned out not to be fit to fill. */
    PASSED,
    /** A caller that nobody waited for has stored nothing. A holder's deadline stands. */
    UNUSED
  }

  /** Returns a lower bound of the store's time at one of this JVM's instants. */
  public long timeAt(long nanos) {
    return Scheduler.micros(nanos) + clockOffset;
  }
}
