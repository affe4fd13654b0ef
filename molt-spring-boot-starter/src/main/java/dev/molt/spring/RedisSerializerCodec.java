package dev.molt.spring;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Stores a cache's values with a Spring Data {@link RedisSerializer}. The serializer, not Molt's
 * allow-list, then decides which classes are instantiated and whether a value comes back equal.
 *
 * <pre>{@code
 * cache.codec(new RedisSerializerCodec("orders-json", new GenericJackson2JsonRedisSerializer()));
 * }</pre>
 */
public final class RedisSerializerCodec implements Codec {
  private final String name;
  private final RedisSerializer<Object> serializer;

  /**
   * Wraps a serializer.
   *
   * @param name identifies the byte format; entries written under another name are a miss
   */
  @SuppressWarnings("unchecked") // A value of another type fails to encode and is not cached.
  public RedisSerializerCodec(String name, RedisSerializer<?> serializer) {
    this.name = name;
    this.serializer = (RedisSerializer<Object>) serializer;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public byte[] encode(Object value, Type type) throws IOException {
    byte[] bytes = serializer.serialize(value);
    if (bytes == null) {
      throw new IOException("The serializer wrote nothing.");
    }
    return bytes;
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length, Type type) throws IOException {
    Object value = serializer.deserialize(Arrays.copyOfRange(bytes, offset, offset + length));
    if (value == null) {
      throw new IOException("The serializer read nothing.");
    }
    return value;
  }
}
