package dev.molt.benchmarks;

import org.apache.fory.Fory;
import org.apache.fory.ThreadSafeFory;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Fory at its fastest: registered classes, no reference tracking, no check of a class's shape. */
final class ForySerializer implements RedisSerializer<Object> {
  private final ThreadSafeFory fory =
      Fory.builder()
          .withXlang(false)
          .withCompatible(false)
          .withClassVersionCheck(false)
          .withRefTracking(false)
          .buildThreadSafeFory();

  ForySerializer() {
    fory.register(Product.class);
    fory.register(ProductEntity.class);
  }

  @Override
  public byte[] serialize(@Nullable Object value) {
    return fory.serialize(value);
  }

  @Override
  public @Nullable Object deserialize(byte @Nullable [] bytes) {
    return bytes == null ? null : fory.deserialize(bytes);
  }
}
