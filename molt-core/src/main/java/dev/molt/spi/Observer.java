package dev.molt.spi;

import org.jspecify.annotations.Nullable;

/**
 * Receives timings and sizes as they happen, for traces and histograms. Counts need no observer:
 * they are in {@link CacheStats}. Molt calls an observer on the caller's thread or on one of its
 * workers, never on an I/O thread.
 *
 * <pre>{@code
 * Molt.builder("catalog").observer(new Observer() {
 *   public void encoded(String cache, int bytes) { sizes.record(bytes); }
 * });
 * }</pre>
 */
public interface Observer {

  /** The things that take time. */
  enum Operation {
    /** Reading an entry from the store. Near hits are not observed. */
    READ,
    /** Calling a loader. */
    LOAD,
    /** Putting a value. */
    PUT,
    /** Evicting a key. */
    EVICT,
    /** Clearing a cache or one of its scopes. */
    CLEAR
  }

  /** An operation under way. */
  interface Span {
    /** Ends the operation, possibly on another thread than the one that started it. */
    void end(boolean failed);

    /**
     * Makes this the current span while a loader runs on this thread.
     *
     * @return what undoes that, on the same thread
     */
    default Runnable enter() {
      return () -> {};
    }
  }

  /** Starts observing an operation, or returns null to leave this one out at no cost. */
  default @Nullable Span start(String cache, Operation operation) {
    return null;
  }

  /** Reports the size of a value that was encoded for storing. */
  default void encoded(String cache, int bytes) {}
}
