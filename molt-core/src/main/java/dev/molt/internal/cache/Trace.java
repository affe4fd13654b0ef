package dev.molt.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.adapter.Key;
import dev.molt.adapter.Printable;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.PlainKey;
import dev.molt.spi.CacheEvent;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells what became of each call of one cache: in a DEBUG line, and to a test that listens. */
public final class Trace {
  private static final int LONGEST_KEY = 300;

  private final String cache;
  private final Logger log;
  public volatile BiConsumer<CacheEvent, @Nullable Key> listener = (event, key) -> {};

  Trace(String cache) {
    this.cache = cache;
    log = LoggerFactory.getLogger("dev.molt.calls." + Namespace.escape(cache));
  }

  public boolean isOn() {
    return log.isDebugEnabled();
  }

  /** Takes no key for a call that concerns none. */
  public void tell(@Nullable CacheKey key, String outcome) {
    if (isOn()) {
      log.debug(
          "Cache '{}'{}: {}",
          cache,
          key == null ? "" : ", key " + Printable.of(textOf(key)),
          outcome);
    }
  }

  /** Returns the key as Redis has it, so that a hashed one stays hashed. */
  static String textOf(CacheKey key) {
    if (!key.isCacheable()) {
      return "of " + key.user().getClass().getName();
    }
    PlainKey plain = key.address().plain();
    String text =
        plain == null
            ? key.address().entry().tail().replaceFirst("e:[^:]*::?", "")
            : new String(plain.bytes(), UTF_8);
    return text.length() > LONGEST_KEY ? text.substring(0, LONGEST_KEY) + "..." : text;
  }
}
