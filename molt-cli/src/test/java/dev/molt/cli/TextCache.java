package dev.molt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.PlainCache;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An application's own cache, which keeps text under a prefix. */
record TextCache(String prefix, @Nullable Duration life) implements PlainCache {
  static final String UNWRITABLE = "the serializer refuses this";

  TextCache(String prefix) {
    this(prefix, Duration.ofMinutes(5));
  }

  MoltCache<Object, String> openIn(Molt molt) {
    return molt.cache(
        "cache-" + Integer.toHexString(prefix.hashCode()), String.class, c -> c.plain(this));
  }

  @Override
  public byte[] key(Object key) {
    return (prefix + key).getBytes(UTF_8);
  }

  @Override
  public byte[] pattern() {
    return key("*");
  }

  @Override
  public void delete(byte[] pattern) {
    throw new UnsupportedOperationException("No test's application clears such a cache");
  }

  @Override
  public byte[] write(@Nullable Object value) throws IOException {
    if (UNWRITABLE.equals(value)) {
      throw new IOException(UNWRITABLE);
    }
    return String.valueOf(value).getBytes(UTF_8);
  }

  @Override
  public Object read(byte[] bytes, Type type) {
    return new String(bytes, UTF_8);
  }

  @Override
  public @Nullable Duration ttl(Object key, @Nullable Object value) {
    return life;
  }
}
