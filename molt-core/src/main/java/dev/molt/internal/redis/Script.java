package dev.molt.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Lua scripts. Each is the prelude and the resources that it needs, without their comments. */
enum Script {
  ACQUIRE("tokens", "acquire"),
  FRESH("tokens", "fresh"),
  FILL("changing", "fill"),
  RELEASE("release"),
  EVICT("changing", "evict"),
  RENEW("renew"),
  PLACE("changing", "place"),
  CLEARED("cleared"),
  SWEEP("changing", "sweep"),
  SWEPT("swept"),
  CLAIM("claim");

  private final String source;
  private final String sha;

  Script(String... parts) {
    source =
        Stream.concat(Stream.of("prelude"), Stream.of(parts))
            .map(Script::read)
            .collect(Collectors.joining("\n"));
    sha = Base16.digest(source.getBytes(UTF_8));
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

  /** Returns the call by source, which cannot meet {@code NOSCRIPT}, or by hash. */
  Request call(boolean byHash, List<?> keys, byte[] trust, Object[] arguments) {
    Request request =
        byHash
            ? Request.of(CommandType.EVALSHA, sha, keys.size())
            : Request.of(CommandType.EVAL, source, keys.size());
    return request.add(keys.toArray()).add((Object) trust).add(arguments);
  }
}
