package dev.molt.adapter;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sees what loaders read from a source, for the caches with {@code auto-evict}. */
public interface Watcher {
  /** What one load has read so far. {@link SourceCall#reading} finds it. */
  interface Reading {
    /**
     * Runs for each cache when the loader has ended. It must not block.
     *
     * @param usedCaches whether the loader has read cached values
     */
    void tell(Needs needs, boolean usedCaches);
  }

  /**
   * What a thread has read since a bare get missed. Code that loads by hand puts the value next.
   */
  interface AfterMiss extends Reading {
    /** Says whether the calling thread has read the source since the miss, and not written. */
    boolean wasLoad();
  }

  /** What is known of the session through which a loader reads. */
  enum Session {
    /** It has read nothing yet, or keeps nothing. */
    EMPTY,
    /** It may answer with what it has read since the view's time. */
    REPEATS,
    /** It holds changes that the source has not seen. */
    CHANGED,
    /** No framework can tell. */
    UNKNOWN
  }

  /**
   * Runs on the loader's thread before it starts.
   *
   * @param viewNanos the loader sees the source as it was then, or later
   */
  Reading beforeLoad(long viewNanos, Session session);

  /** Does the same on the thread of a bare get that has missed. */
  AfterMiss afterMiss(long viewNanos, Session session);

  /**
   * Runs on the caller's thread before each cached read. It returns the facts that this thread has
   * changed and not committed, or null if there are none.
   */
  @Nullable Predicate<String> beforeRead();
}
