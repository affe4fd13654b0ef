package dev.molt.internal.redis;

import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Client tracking on one connection. It starts with the first read that wants it. */
final class Tracking {
  /** A connection that has been silent for longer may be withholding reports. */
  private static final long HEARTBEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final Logger log = LoggerFactory.getLogger(Tracking.class);

  private final Link link;
  private final LongSupplier ids;
  private final AtomicBoolean asked = new AtomicBoolean();
  private volatile long epoch;

  Tracking(Link link, LongSupplier ids) {
    this.link = link;
    this.ids = ids;
  }

  /** Makes sure that tracking was asked for, and says whether a read can use it now. */
  boolean start(Consumer<byte[]> changed, long timeoutNanos) {
    if (!asked.get() && asked.compareAndSet(false, true)) {
      if (link.canReceivePushes()) {
        link.onPush(message -> receive(message, changed));
        var unused =
            link.send(Request.of(CommandType.CLIENT, "TRACKING", "ON", "OPTIN"), timeoutNanos)
                .whenComplete((reply, failure) -> started(failure));
      } else {
        log.warn("The near cache is off, because Redis does not speak RESP3.");
      }
    }
    return epoch != 0;
  }

  private void started(@Nullable Throwable failure) {
    if (failure == null) {
      epoch = ids.getAsLong();
    } else if (Failure.of(failure) == Failure.REFUSED) {
      log.warn(
          "The near cache is off, because Redis refused CLIENT TRACKING: {}.",
          Failure.explain(failure));
    } else {
      link.close();
    }
  }

  private void receive(PushMessage message, Consumer<byte[]> changed) {
    if (!"invalidate".equals(message.getType())) {
      return;
    }
    if (message.getContent(ByteArrayCodec.INSTANCE::decodeKey).get(1) instanceof List<?> keys) {
      keys.forEach(key -> changed.accept((byte[]) key));
    } else {
      forget();
    }
  }

  /** Starts a new epoch, after a flush or anything else that reports do not cover. */
  void forget() {
    if (epoch != 0) {
      epoch = ids.getAsLong();
    }
  }

  long epoch(long nowNanos) {
    return link.lost().isDone() || nowNanos - link.lastHeard() > HEARTBEAT_NANOS ? 0 : epoch;
  }
}
