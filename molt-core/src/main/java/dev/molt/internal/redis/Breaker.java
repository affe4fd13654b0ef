package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.store.Store;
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

  sealed interface State {}

  /** There has been no connection yet. A late node has taken over from another, so it rejoins. */
  record Connecting(boolean late) implements State {}

  /** Nothing is sent. */
  record Open(long since) implements State {}

  /** Only invalidations are sent. */
  record Rejoining(long until, OptionalLong outageSince) implements State {}

  /** Everything is sent. Until the given time the caches count as refilling. */
  record Closed(long recoveringUntil) implements State {}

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

  boolean isRecovering() {
    return state() instanceof Closed closed && clock.getAsLong() - closed.recoveringUntil < 0;
  }

  /** Returns when the outage began that has not ended yet. */
  OptionalLong outageSince() {
    if (state() instanceof Open open) {
      return OptionalLong.of(open.since);
    }
    return state() instanceof Rejoining rejoining ? rejoining.outageSince : OptionalLong.empty();
  }

  /** Takes a connection that has passed its probe. */
  void connected(S session) {
    if (state() instanceof Closed) {
      now = new Now<>(state(), session);
    } else if (state().equals(new Connecting(false))) {
      now = new Now<>(new Closed(clock.getAsLong()), session);
    } else if (!(state() instanceof Retired)) {
      now = new Now<>(new Rejoining(clock.getAsLong() + REJOIN_NANOS, outageSince()), session);
    }
  }

  /** Closes if the time for rejoining is over, and says whether it did. */
  boolean rejoin() {
    boolean over =
        state() instanceof Rejoining rejoining && clock.getAsLong() - rejoining.until >= 0;
    if (over) {
      now = new Now<>(new Closed(clock.getAsLong() + Store.RECOVERY_MICROS * 1000), now.session);
    }
    return over;
  }

  /** Opens, and says whether that begins an outage. */
  boolean failed() {
    if (state() instanceof Retired) {
      return false;
    }
    OptionalLong since = outageSince();
    now = new Now<>(new Open(since.orElseGet(clock)), null);
    return since.isEmpty();
  }

  void retire() {
    now = new Now<>(new Retired(), null);
  }
}
