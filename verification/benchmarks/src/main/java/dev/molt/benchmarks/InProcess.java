package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.DefaultCodec;
import dev.molt.spi.Codec;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * JMH benchmarks of the work that needs no Redis.
 *
 * <pre>{@code
 * scripts/bench jmh
 * }</pre>
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls the set-up.
public class InProcess {
  @Param({"RECORD", "LIST"})
  public String shape;

  private final RedisSerializer<Object> jdk = RedisSerializer.java();
  private final Codec codec = defaultCodec();

  private Object value;
  private Type type;
  private byte[] moltBytes;
  private byte[] jdkBytes;

  static Codec defaultCodec() {
    return new DefaultCodec(
        new AllowedClasses(List.of(Product.class.getPackageName())),
        Product.class.getClassLoader());
  }

  @Setup
  public void encodeOnce() throws IOException {
    value = Value.valueOf(shape).of(42);
    type = Value.valueOf(shape).type();
    moltBytes = moltEncode();
    jdkBytes = jdkEncode();
    if (!value.equals(moltDecode()) || !value.equals(jdkDecode())) {
      throw new IllegalStateException("The value did not come back equal.");
    }
  }

  @Benchmark
  public byte[] moltEncode() throws IOException {
    return codec.encode(value, type);
  }

  @Benchmark
  public Object moltDecode() throws IOException {
    return codec.decode(moltBytes, 0, moltBytes.length, type);
  }

  @Benchmark
  public byte[] jdkEncode() {
    return requireNonNull(jdk.serialize(value));
  }

  @Benchmark
  public @Nullable Object jdkDecode() {
    return jdk.deserialize(jdkBytes);
  }
}
