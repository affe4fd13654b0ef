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

/** The Lua scripts. Each resource is sent after the prelude, without its comments. */
enum Script {
  ACQUIRE("acquire"),
  FILL("fill"),
  RELEASE("release"),
  EVICT("evict"),
  RENEW("renew"),
  PLACE("place"),
  CLEARED("cleared"),
  SWEEP("sweep"),
  SWEPT("swept"),
  CLAIM("claim");

  private final String source;
  private final String sha;

  Script(String name) {
    source = read("prelude") + '\n' + read(name);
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
