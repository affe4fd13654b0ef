package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says what one primary may be used for. Only the I/O thread changes it.
 *
 * <pre>
 * Connecting --connected--> Closed --failed--> Open --connected--> Rejoining --2 s--> Closed
 * </pre>
 *
 * <p>After an outage, invalidations use the new connection at once. Reads wait until the other
 * instances' journals have had time to land (P2).
 *
 * @param <S> a connection
 */
final class Breaker<S> {
  static final long REJOIN_NANOS = MILLISECONDS.toNanos(2000);
  static final long STALL_NANOS = MILLISECONDS.toNanos(2500);

  sealed interface State {}

  /** There has been no connection yet. A late node has taken over from another, so it rejoins. */
  record Connecting(boolean late) implements State {}

  /** Nothing is sent. */
  record Open(long since) implements State {}

  /** Only invalidations are sent. */
  record Rejoining(long until, OptionalLong outageSince) implements State {}

  /** Everything is sent. */
  record Closed() implements State {}

  /** The node is no primary any more, or Molt is closing. */
  record Retired() implements State {}

  private record Now<S>(State state, @Nullable S session) {}

  private final LongSupplier clock;
  private volatile Now<S> now;

  Breaker(LongSupplier clock, boolean late) {
    this.clock = clock;
    now = new Now<>(new Connecting(late), null);
  }

  State state() {
    return now.state;
  }

  @Nullable S forReads() {
    Now<S> current = now;
    return current.state instanceof Closed ? current.session : null;
  }

  @Nullable S forWrites() {
    return now.session;
  }

  /** Says whether it has been open for longer than a stall and the reconnect after it take. */
  boolean isDown() {
    return state() instanceof Retired
        || (state() instanceof Open open && clock.getAsLong() - open.since > STALL_NANOS);
  }

  /** Returns when the outage began that has not ended yet. */
  OptionalLong outageSince() {
    if (state() instanceof Open open) {
      return OptionalLong.of(open.since);
    }
    return state() instanceof Rejoining rejoining ? rejoining.outageSince : OptionalLong.empty();
  }

  /**
   * Takes a connection that has passed its probe.
   *
   * @param emptied whether no entry from before is trusted, so that there is nothing to wait for
   */
  void connected(S session, boolean emptied) {
    if (state() instanceof Closed || state().equals(new Connecting(false))) {
      now = new Now<>(new Closed(), session);
    } else if (!(state() instanceof Retired)) {
      long until = clock.getAsLong() + (emptied ? 0 : REJOIN_NANOS);
      now = new Now<>(new Rejoining(until, outageSince()), session);
    }
  }

  /** Closes if the time for rejoining is over, and says whether it did. */
  boolean rejoin() {
    boolean over =
        state() instanceof Rejoining rejoining && clock.getAsLong() - rejoining.until >= 0;
    if (over) {
      now = new Now<>(new Closed(), now.session);
    }
    return over;
  }

  /** Opens after a check that began at the given time, and says whether that begins an outage. */
  boolean failed(long checkedAt) {
    if (state() instanceof Retired) {
      return false;
    }
    OptionalLong since = outageSince();
    now = new Now<>(new Open(since.orElse(checkedAt)), null);
    return since.isEmpty();
  }

  void retire() {
    now = new Now<>(new Retired(), null);
  }
}
