package dev.molt.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.internal.format.PlainKey;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Lua scripts. Each is a clock, the prelude and the resources that it needs, without their
 * comments.
 */
enum Script {
  ACQUIRE(false, "anchors", "lives", "marks", "tokens", "acquire"),
  FRESH(false, "lives", "tokens", "fresh"),
  FILL(false, "anchors", "lives", "placing", "storing", "fill"),
  SETTLE(false, "anchors", "lives", "marks", "witness", "settle"),
  PUT(false, "anchors", "lives", "changing", "holds", "placing", "storing", "put"),
  RELEASE(true, "anchors", "release"),
  EVICT(true, "changing", "holds", "evict"),
  DROP(true, "changing", "holds", "drop"),
  HOLD(true, "holds", "hold"),
  RENEW(true, "renew"),
  PLACE(true, "placing", "place"),
  CLEARED(true, "cleared"),
  SWEEP(true, "changing", "sweep"),
  SWEPT(true, "swept"),
  CLAIM(true, "anchors", "claim"),
  PROBE(true, "probe"),
  NOTE(true, "note"),
  POST(true, "post"),
  EPOCH(true, "epoch"),
  SCATTER(true, "scatter"),
  RACE(true, "race");

  /** How a script learns the server's time. */
  enum Clock {
    TIME(0),
    EXPIRY(1000);

    /** How far the time that a script returns may be ahead, in microseconds. */
    final long lead;

    Clock(long lead) {
      this.lead = lead;
    }
  }

  /** A script's text and its hash. */
  record Source(String text, String sha) {
    static Source of(String text) {
      return new Source(text, Base16.digest(text.getBytes(UTF_8)));
    }

    /** Returns the call by text, which cannot meet {@code NOSCRIPT}, or by hash. */
    Request call(boolean byHash, List<?> keys) {
      CommandType type = byHash ? CommandType.EVALSHA : CommandType.EVAL;
      return Request.of(type, byHash ? sha : text, keys.size()).add(keys.toArray());
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // A record of two strings.
  private final Source byTime;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Source byExpiry;

  Script(boolean worksWhenFull, String... parts) {
    String body =
        Stream.of(parts)
            .map(Script::read)
            .collect(Collectors.joining("\n", read("prelude") + "\n", ""));
    byTime = Source.of(read("time") + "\n" + body);
    byExpiry =
        Source.of((worksWhenFull ? read("freeing") + "\n" : "") + read("expiry") + "\n" + body);
  }

  private static String read(String name) {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(name + ".lua"))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.startsWith("--"))
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Says whether it may be sent again after {@code NOSCRIPT}, behind later commands. A put has no
   * order to lose, because it waits for its lease.
   */
  boolean mayComeLate() {
    return this == FRESH || this == PUT;
  }

  Request call(Clock clock, boolean byHash, List<?> keys, Trust trust, Object... arguments) {
    Request request =
        clock == Clock.TIME ? byTime.call(byHash, keys) : byExpiry.call(byHash, withScratch(keys));
    return request.add((Object) trust.toBytes()).add(arguments);
  }

  /**
   * The scratch key shares the slot and the ACL pattern of one of Molt's keys. No text ends in its
   * last byte.
   */
  private static List<Object> withScratch(List<?> keys) {
    byte[] own = Request.bytes(keys.get(keys.get(0) instanceof PlainKey ? 1 : 0));
    byte[] scratch = Arrays.copyOf(own, own.length + 1);
    scratch[own.length] = (byte) 0xFF;
    List<Object> all = new ArrayList<>(keys);
    all.add(scratch);
    return all;
  }
}
