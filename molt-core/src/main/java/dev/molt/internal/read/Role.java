package dev.molt.internal.read;

import dev.molt.adapter.ValueSpec;
import dev.molt.internal.write.DefaultTransaction;

/** What a caller is in the middle of, which decides whether it waits and whether others do. */
public enum Role {
  /** Waits for another caller's load, and is waited for. */
  NORMAL,
  /** The same, but it holds a connection of the source, so it waits only for a moment. */
  CONNECTED,
  /** It may hold locks and see uncommitted rows, so it never waits and nobody waits for it. */
  READ_WRITE_TX,
  /** It has no loader and may never come back with a value, so nobody waits for it. */
  BARE,
  /** It has no loader either, but brings its value along, so racing callers wait for one. */
  PUT_IF_ABSENT;

  static Role of(ValueSpec spec, DefaultTransaction transaction) {
    if (spec.sourceless()) {
      return BARE;
    }
    return switch (transaction.kind()) {
      case AUTO_COMMIT -> NORMAL;
      case CONNECTED, READ_ONLY -> CONNECTED;
      case READ_WRITE -> READ_WRITE_TX;
    };
  }

  boolean waits() {
    return this == NORMAL || this == CONNECTED || this == PUT_IF_ABSENT;
  }

  /** Says whether it has no loader, and so needs no permit. */
  boolean isBare() {
    return this == BARE || this == PUT_IF_ABSENT;
  }

  boolean holdsConnection() {
    return this == CONNECTED || this == READ_WRITE_TX;
  }
}
