package dev.molt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.molt.spi.PlainCache;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.function.Supplier;

/** Another library's cache of strings, with a byte for each character. */
record TextCache(Supplier<String> prefix, Duration life) implements PlainCache {
  private static final String NULL = "(null)";

  TextCache(String prefix) {
    this(() -> prefix, Duration.ofHours(1));
  }

  @Override
  public byte[] key(Object key) {
    return (prefix.get() + key).getBytes(ISO_8859_1);
  }

  @Override
  public byte[] pattern() {
    return key("*");
  }

  @Override
  public void delete(byte[] pattern) {
    throw new AssertionError("A prefix with a separator needs no delete by pattern");
  }

  @Override
  public byte[] write(Object value) throws IOException {
    if (value != null && !(value instanceof String)) {
      throw new IOException("Only text");
    }
    return (value == null ? NULL : (String) value).getBytes(ISO_8859_1);
  }

  @Override
  public Object read(byte[] bytes, Type type) {
    String text = new String(bytes, ISO_8859_1);
    return text.equals(NULL) ? null : text;
  }

  @Override
  public Duration ttl(Object key, Object value) {
    return life;
  }
}
