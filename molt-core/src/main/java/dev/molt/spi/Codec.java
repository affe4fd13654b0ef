package dev.molt.spi;

import java.io.IOException;
import java.lang.reflect.Type;

/**
 * Turns values into bytes and back. Molt calls a codec from many threads at once, never with null,
 * and never on an I/O thread.
 *
 * <pre>{@code
 * class Utf8Codec implements Codec {
 *   public String name() { return "utf8"; }
 *   public byte[] encode(Object value, Type type) { return ((String) value).getBytes(UTF_8); }
 *   public Object decode(byte[] bytes, int offset, int length, Type type) {
 *     return new String(bytes, offset, length, UTF_8);
 *   }
 * }
 * }</pre>
 */
public interface Codec {

  /** Identifies the byte format. Bytes that were written under another name are a miss. */
  String name();

  /**
   * Encodes a value. If this throws, the value is returned to its caller and not cached.
   *
   * @param type the type that the cache or the cached method declares; {@code Object} if unknown
   * @throws UncacheableException to have the reason and its fix logged once
   */
  byte[] encode(Object value, Type type) throws IOException;

  /**
   * Decodes a value, leaving {@code bytes} unchanged. If this throws, the read is a counted miss.
   *
   * @param type the type that the cache or the cached method declares; {@code Object} if unknown
   */
  Object decode(byte[] bytes, int offset, int length, Type type) throws IOException;
}
