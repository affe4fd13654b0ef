package dev.molt.jdbc.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** This module with one rule taken out of its source. */
record Mutant(String rule, String file, String text, String replacement) {
  private static final Path SOURCES = Path.of("src/main/java/dev/molt/jdbc/internal");

  /** Reads {@code mutants.txt}: blocks of a rule, a file, a text in it, and what replaces that. */
  static List<Mutant> all() throws IOException {
    try (InputStream in = Mutant.class.getResourceAsStream("mutants.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).split("\n\n"))
          .map(block -> block.lines().toList())
          .map(lines -> new Mutant(lines.get(0), lines.get(1), lines.get(2), lines.get(3)))
          .toList();
    }
  }

  String source() throws IOException {
    String original =
        Files.readString(SOURCES.resolve(file + ".java"))
            .replaceAll("//.*", "")
            .replaceAll("\\s+", " ");
    assertThat(original).as(rule).containsOnlyOnce(text);
    return original.replace(text, replacement);
  }

  @SuppressWarnings("unchecked")
  LongFunction<Map<String, Long>> oracle(Path folder, String databaseUrl, String redisUrl)
      throws IOException, ReflectiveOperationException {
    Path changed =
        Files.writeString(folder.resolve(Path.of(file).getFileName() + ".java"), source());
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    folder.toString(),
                    changed.toString()))
        .isZero();
    ClassLoader loader =
        new ClassLoader(Mutant.class.getClassLoader()) {
          @Override
          protected synchronized Class<?> loadClass(String name, boolean resolve)
              throws ClassNotFoundException {
            if (!name.startsWith("dev.molt.jdbc.")) {
              return super.loadClass(name, resolve);
            }
            Class<?> known = findLoadedClass(name);
            if (known != null) {
              return known;
            }
            String path = name.replace('.', '/') + ".class";
            try (InputStream in =
                Files.exists(folder.resolve(path))
                    ? Files.newInputStream(folder.resolve(path))
                    : getResourceAsStream(path)) {
              byte[] bytes = in.readAllBytes();
              return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
              throw new ClassNotFoundException(name, e);
            }
          }
        };
    return (LongFunction<Map<String, Long>>)
        loader
            .loadClass(Oracle.class.getName())
            .getConstructor(String.class, String.class)
            .newInstance(databaseUrl, redisUrl);
  }

  @Override
  public String toString() {
    return rule;
  }
}
