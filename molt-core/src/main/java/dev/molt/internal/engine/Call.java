package dev.molt.internal.engine;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Lease;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The state of one lookup. Its steps run one after another on its executor. */
final class Call {

  /** A bulk read never waits while it holds a lease, so it takes two rounds. */
  enum Mode {
    SINGLE,
    /** Takes the lease if it is free, and never waits. */
    CLAIM,
    /** Waits for the holder, and never makes others wait. */
    FOLLOW,
    /** Claims, but has no use for a key that it cannot store. */
    WARM
  }

  final Key key;
  final Caller caller;
  final Executor executor;
  final Mode mode;

  /** Whether a hit is to be compared with the source. */
  boolean audited;

  /** Whether the read was counted as a hit, a miss or an error. */
  boolean counted;

  /** The signature of the valid entry that this caller cannot use, and what it holds. */
  byte @Nullable [] rejected;

  /** Whether that entry is a voucher whose bytes were not there. */
  boolean unmatched;

  @Nullable Payload foreign;
  @Nullable Payload expired;

  /** Whether the plain key held any bytes when it was last read. */
  boolean sawPlainKey;

  /** The value that a refresh or an audit falls back on. */
  @Nullable Hit present;

  /** The lease that the caller last waited for, and since when it has been waiting. */
  @Nullable Lease awaited;

  long waitingSince;

  /** The id of the lease under which the caller was told to load. */
  OptionalLong fence = OptionalLong.empty();

  /** How many attempts have brought this caller nothing. */
  int setbacks;

  Call(Key key, Caller caller, Executor executor, Mode mode) {
    this.key = key;
    this.caller = caller;
    this.executor = executor;
    this.mode = mode;
  }

  Address address() {
    return key.address();
  }

  void forgetEntry() {
    rejected = null;
    unmatched = false;
    foreign = null;
    expired = null;
  }
}
