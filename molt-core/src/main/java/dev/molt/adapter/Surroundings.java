package dev.molt.adapter;

/** What a framework knows about the thread that calls a cache. */
public interface Surroundings {

  /** Returns the thread's transaction, or auto-commit. */
  Transaction onThisThread();

  /** Runs inside each load, before its loader, and may keep the value from being stored. */
  default void beforeLoad() {}

  /** Says what the thread's session with the source may hide from a {@link Watcher}. */
  default Watcher.Session session() {
    return Watcher.Session.UNKNOWN;
  }

  /** Says whether the thread's transaction holds changes that it has not sent to the source yet. */
  default boolean holdsUnflushedChanges() {
    return false;
  }
}
