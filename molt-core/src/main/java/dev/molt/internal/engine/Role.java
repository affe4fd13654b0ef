package dev.molt.internal.engine;

/** What a caller is in the middle of, which decides whether it waits and whether others do. */
public enum Role {
  /** Waits for another caller's load, and is waited for. */
  NORMAL,
  /** The same, but it holds a connection, so it waits one deadline at most. */
  READ_ONLY_TX,
  /** It may hold locks and see uncommitted rows, so it never waits and nobody waits for it. */
  READ_WRITE_TX,
  /** It may never come back with a value, so nobody waits for it and it takes no permit. */
  BARE,
  /** It has no source either, but brings its value along, so racing callers wait for one. */
  PUT_IF_ABSENT;

  boolean waits() {
    return this == NORMAL || this == READ_ONLY_TX || this == PUT_IF_ABSENT;
  }

  /** Says whether it has no source to load from. */
  boolean isBare() {
    return this == BARE || this == PUT_IF_ABSENT;
  }
}
