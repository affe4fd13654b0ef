package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.Codec;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Under DevTools each class exists twice: in the restart loader, and unused in its parent. */
class RestartLoaderTest {
  @Test
  void valuesGetTheClassesOfTheCurrentRestart() throws Exception {
    Codec first = Codecs.standard();
    try (URLClassLoader restarted = restartLoader()) {
      Codec second = new DefaultCodec(Codecs.model(), restarted);

      for (int round = 0; round < 2; round++) {
        for (Object value :
            List.of(
                Model.Product.number(1),
                Model.Node.chain(3),
                Model.Node.cycle(),
                new Model.Derived(1, new BitSet()))) {
          byte[] bytes = first.encode(value, Object.class);
          Object copy = Codecs.decode(second, bytes, Object.class);
          byte[] again = second.encode(copy, Object.class);

          assertThat(copy.getClass().getClassLoader()).isSameAs(restarted);
          assertThat(again[0]).isEqualTo(bytes[0]);
          assertThat(Codecs.decode(first, again, Object.class))
              .usingRecursiveComparison()
              .isEqualTo(value);
        }
        Codecs.awaitCompilation();
      }
    }
  }

  private static URLClassLoader restartLoader() {
    URL classes = Model.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {classes}, Codecs.LOADER) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(Model.class.getName())) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    };
  }
}
