package dev.molt.spring.internal.existing;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.util.ByteUtils;

/** The value serializer of a {@code RedisCacheConfiguration}, which does not show its class. */
record PairCodec(SerializationPair<Object> pair) implements Codec {

  /** Returns nothing for JDK serialization, which Molt's own codec replaces. */
  static Optional<Codec> unlessJdk(SerializationPair<Object> pair) {
    String probe = "molt";
    try {
      byte[] written = ByteUtils.getBytes(pair.write(probe));
      if (Arrays.equals(written, RedisSerializer.java().serialize(probe))) {
        return Optional.empty();
      }
    } catch (RuntimeException e) {
      // It takes only the application's own type, so it is not the JDK's.
    }
    return Optional.of(new PairCodec(pair));
  }

  @Override
  public String name() {
    return "redis-serializer";
  }

  @Override
  public byte[] encode(Object value, Type type) {
    return ByteUtils.getBytes(pair.write(value));
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length, Type type) throws IOException {
    Object value = pair.read(ByteBuffer.wrap(bytes, offset, length).slice());
    if (value == null) {
      throw new IOException("The serializer read nothing.");
    }
    return value;
  }
}
