package dev.molt.internal.redis;

import dev.molt.internal.store.Window;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Client tracking on one connection. It starts with the first read that wants it, and counts once a
 * trial has shown that it works.
 */
final class Tracking {
  private static final Logger log = LoggerFactory.getLogger(Tracking.class);

  private final Link link;

  private final AtomicBoolean asked = new AtomicBoolean();
  private final AtomicReference<String> whyOff = new AtomicReference<>("");
  private volatile boolean reported;
  private volatile @Nullable Window window;

  Tracking(Link link) {
    this.link = link;
  }

  /** Returns true for the one caller that is to {@link #start} it. */
  boolean isFirstToAsk() {
    return !asked.get() && asked.compareAndSet(false, true);
  }

  /** Returns null unless tracking works. A new window says that reports may have been lost. */
  @Nullable Window window() {
    return window;
  }

  /** Takes a trial that reads a key with tracking and then changes it. */
  void start(Consumer<byte[]> changed, Supplier<CompletableFuture<?>> trial, long timeoutNanos) {
    if (!link.canReceivePushes()) {
      switchOff("Redis does not speak RESP3");
      return;
    }
    link.onPush(message -> receive(message, changed));
    var unused =
        link.send(Request.of(CommandType.CLIENT, "TRACKING", "ON", "OPTIN"), timeoutNanos)
            .thenCompose(on -> trial.get())
            .whenComplete((reply, failure) -> started(failure));
  }

  private void started(@Nullable Throwable failure) {
    if (failure == null && !reported) {
      switchOff("Redis accepts CLIENT TRACKING but reports no changes");
    } else if (failure == null) {
      window = whyOff().isEmpty() ? newWindow() : null;
    } else if (Failure.of(failure) == Failure.REFUSED && !Failure.isPassing(failure)) {
      switchOff("Redis refused CLIENT TRACKING: " + Failure.explain(failure));
    } else {
      link.close();
    }
  }

  /** Returns the command that has the next one tracked. Its reply comes before that one's. */
  Request preface() {
    Request caching = Request.of(CommandType.CLIENT, "CACHING", "YES");
    var unused =
        caching
            .reply()
            .whenComplete(
                (reply, failure) -> {
                  if (failure != null && Failure.isPassing(failure)) {
                    link.close();
                  } else if (failure != null && Failure.of(failure) != Failure.NO_ANSWER) {
                    switchOff("Redis refused CLIENT CACHING: " + Failure.explain(failure));
                  }
                });
    return caching;
  }

  void switchOff(String why) {
    shut();
    window = null;
    if (whyOff.compareAndSet("", why)) {
      log.info("The near cache is off, because {}.", why);
    }
  }

  /** Returns the reason, or nothing if it is on or was never wanted. */
  String whyOff() {
    return Objects.requireNonNull(whyOff.get());
  }

  private void receive(PushMessage message, Consumer<byte[]> changed) {
    if (!"invalidate".equals(message.getType())) {
      return;
    }
    reported = true;
    if (message.getContent(ByteArrayCodec.INSTANCE::decodeKey).get(1) instanceof List<?> keys) {
      keys.forEach(key -> changed.accept((byte[]) key));
    } else {
      forget();
    }
  }

  /** Gives up all copies, after a flush or anything else that reports do not cover. */
  void forget() {
    if (window != null) {
      shut();
      window = newWindow();
    }
  }

  void shut() {
    Window current = window;
    if (current != null) {
      current.shut(System.nanoTime());
    }
  }

  private Window newWindow() {
    return new Window(link.fastest(), System.nanoTime());
  }
}
