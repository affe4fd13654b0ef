package dev.molt.cli.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.store.Invalidation;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The prefix of an in-place cache, and what Redis remembers of it. */
public record PlainPrefix(Prefix prefix) {

  /** Returns the prefix that Molt uses for keys that start so, which may be {@link Prefix#NONE}. */
  public static PlainPrefix of(String typed) {
    return new PlainPrefix(Prefix.ofPattern(Text.bytes(typed + '*')));
  }

  /** Says whether some application has opened or filled a cache that a clear of this reaches. */
  public boolean isKnown(Redis redis) {
    return Stream.concat(Stream.of(prefix), prefix.doubled().stream())
        .anyMatch(one -> redis.exists(one.note(Prefix.Note.FILLED)) || redis.exists(one.token()));
  }

  public boolean has(Redis redis, Prefix.Note note) {
    return redis.exists(prefix.note(note));
  }

  /** Clears as an application does, and returns whether the plain keys were swept too. */
  public boolean clear(Redis redis, boolean forceSweep, Duration wait) {
    List<Invalidation> clear = Invalidation.clearOf(prefix);
    // An application frees values with no TTL minutes later, when this command is long gone.
    Delivery.clear(redis, prefix, clear, forceSweep || has(redis, Prefix.Note.LASTING), wait);
    return prefix.isUsable() && !has(redis, Prefix.Note.UNSWEPT);
  }

  /** Returns the prefix as it is typed. */
  public String text() {
    return Text.of(prefix.text().getBytes(ISO_8859_1));
  }

  @Override
  public String toString() {
    return prefix.isUsable()
        ? "the in-place cache with the prefix '" + text() + "'"
        : "every in-place cache that has no usable prefix";
  }
}
