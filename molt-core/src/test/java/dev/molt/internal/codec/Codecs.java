package dev.molt.internal.codec;

import static org.awaitility.Awaitility.await;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;

/** Makes and drives codecs for the tests. */
final class Codecs {
  static final ClassLoader LOADER = Codecs.class.getClassLoader();

  private Codecs() {}

  static AllowedClasses model() {
    return new AllowedClasses(List.of(Model.class.getName()));
  }

  static Codec standard() {
    return new DefaultCodec(model(), LOADER);
  }

  static Codec jackson(int generation, AllowedClasses allowed, ClassLoader loader) {
    return new JsonCodec(allowed, loader, generation == 2 ? Jackson2::new : Jackson3::new);
  }

  /** Decodes from the middle of an array, as the engine does. */
  static Object decode(Codec codec, byte[] bytes, Type type) throws IOException {
    byte[] entry = new byte[bytes.length + 10];
    Arrays.fill(entry, (byte) 0x55);
    System.arraycopy(bytes, 0, entry, 7, bytes.length);
    return codec.decode(entry, 7, bytes.length, type);
  }

  static Object copy(Codec codec, Object value) throws IOException {
    return decode(codec, codec.encode(value, Object.class), Object.class);
  }

  /** Fory interprets a class until it has compiled code for it in the background. */
  static void awaitCompilation() {
    ThreadPoolExecutor compiler = compiler();
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> compiler.getCompletedTaskCount() == compiler.getTaskCount());
  }

  /** In the packaged jar Fory has another package, which the build passes in. */
  private static ThreadPoolExecutor compiler() {
    try {
      String fory = System.getProperty("molt.fory", "org.apache.fory");
      return (ThreadPoolExecutor)
          Class.forName(fory + ".codegen.CodeGenerator")
              .getMethod("getCompilationService")
              .invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Fory's compiler has moved", e);
    }
  }
}
