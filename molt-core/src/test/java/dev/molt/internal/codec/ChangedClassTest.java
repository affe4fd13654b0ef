package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Two releases of one application, each in a class loader of its own, as under DevTools. */
class ChangedClassTest {
  private static final List<Change> CHANGES =
      List.of(
          new Change("Added", "int a = 1;", "int a, b;"),
          new Change("Removed", "int a = 1, b = 2;", "int a;"),
          new Change("Renamed", "int a = 1, b = 2;", "int b, c;"),
          new Change("Retyped", "int a = 1;", "long a;"),
          new Change("Boxed", "int a = 1;", "Integer a;"),
          new Change("MadeTransient", "int a = 1, b = 2;", "int a; transient int b;"),
          new Change("ElementRetyped", "List<Long> a = List.of(1L);", "List<Integer> a;"),
          new Change(
              "ValueRetyped",
              "Map<String, String> a = Map.of(\"k\", \"v\");",
              "Map<String, Object> a;"),
          new Change(
              "InnerChanged", "record R(int x) {} R a = new R(1);", "record R(int y) {} R a;"),
          new Change(
              "InnerElementRetyped",
              "record R(List<Long> x) {} R a = new R(List.of(1L));",
              "record R(List<Double> x) {} R a;"),
          new Change(
              "SubclassChanged",
              "record R(List<Long> x) {} Object a = new R(List.of(1L));",
              "record R(List<Double> x) {} Object a;",
              false),
          new Change("ClassGone", "record R(int x) {} Object a = new R(1);", "Object a;", false),
          new Change(
              "SuperclassChanged",
              "static class B { List<Long> x = List.of(1L); } static class R extends B {} R a = new R();",
              "static class B { List<Double> x; } static class R extends B {} R a;"),
          new Change(
              "ElementClassSwapped",
              "static class A { int x = 1; } static class B { int x; } List<A> a = List.of(new A());",
              "static class A { int x; } static class B { int x; } List<B> a;"),
          new Change("EnumSwapped", "enum E { X } E a = E.X;", "enum F { X } F a;"),
          new Change("ConstantGone", "enum E { X, Y } E a = E.X;", "enum E { Y, Z } E a;"));

  private static final Change REORDERED =
      new Change(
          "Reordered",
          "enum E { X, Y } public E a = E.Y; public String b = \"b\", c = \"c\";",
          "enum E { Z, Y, W, X } public String c, b; public E a; void added() {}");

  private static Release before;
  private static Release after;

  enum Format {
    FORY,
    JDK,
    JACKSON_2,
    JACKSON_3
  }

  /** The members of a class in two releases. JSON cannot store a record in an Object field. */
  record Change(String name, String before, String after, boolean fitsJson) {
    Change(String name, String before, String after) {
      this(name, before, after, true);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private record Release(URLClassLoader loader, Map<Format, Codec> codecs) {
    Codec codec(Format format) {
      AllowedClasses allowed = new AllowedClasses(List.of("app"));
      return codecs.computeIfAbsent(
          format,
          f ->
              switch (f) {
                case FORY, JDK -> new DefaultCodec(allowed, loader);
                case JACKSON_2 -> Codecs.jackson(2, allowed, loader);
                case JACKSON_3 -> Codecs.jackson(3, allowed, loader);
              });
    }

    Class<?> type(Change change, Format format) throws ClassNotFoundException {
      return loader.loadClass("app.App$" + change.name() + (format == Format.JDK ? "Hooked" : ""));
    }

    byte[] encode(Change change, Format format) throws Exception {
      Class<?> type = type(change, format);
      byte[] bytes = codec(format).encode(type.getConstructor().newInstance(), type);
      assertThat(bytes[0])
          .isEqualTo(
              format == Format.FORY
                  ? DefaultCodec.FORY_TREE
                  : format == Format.JDK ? DefaultCodec.JDK : (byte) '{');
      return bytes;
    }
  }

  @BeforeAll
  static void compileBothReleases(@TempDir Path dir) throws IOException {
    before = compile(dir.resolve("before"), Change::before);
    after = compile(dir.resolve("after"), Change::after);
  }

  @AfterAll
  static void closeLoaders() throws IOException {
    before.loader().close();
    after.loader().close();
  }

  static Stream<Arguments> changes() {
    return CHANGES.stream()
        .flatMap(
            change ->
                Stream.of(Format.values())
                    .filter(
                        format ->
                            change.fitsJson() || format == Format.FORY || format == Format.JDK)
                    .map(format -> Arguments.of(change, format)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void changedClassIsAMiss(Change change, Format format) throws Exception {
    byte[] bytes = before.encode(change, format);
    Class<?> changed = after.type(change, format);

    assertThatIOException().isThrownBy(() -> Codecs.decode(after.codec(format), bytes, changed));
    assertThatIOException()
        .isThrownBy(() -> Codecs.decode(after.codec(format), bytes, Object.class));
  }

  @ParameterizedTest
  @EnumSource(Format.class)
  void reorderedConstantsAndFieldsHitWithTheReadersClassesOnAnyThread(Format format)
      throws Exception {
    byte[] bytes = before.encode(REORDERED, format);
    CompletableFuture<Object> read = new CompletableFuture<>();

    ForkJoinPool.commonPool()
        .execute(
            () -> {
              try {
                read.complete(Codecs.decode(after.codec(format), bytes, Object.class));
              } catch (IOException e) {
                read.completeExceptionally(e);
              }
            });

    Object value = read.get();
    assertThat(value)
        .isInstanceOf(after.type(REORDERED, format))
        .extracting("a", "b", "c")
        .hasToString("[Y, b, c]");
  }

  private static Release compile(Path dir, Function<Change, String> members) throws IOException {
    List<Change> all = new ArrayList<>(CHANGES);
    all.add(REORDERED);
    StringBuilder source =
        new StringBuilder("package app; import java.io.*; import java.util.*; public class App {");
    for (Change change : all) {
      // With a fixed serialVersionUID the JDK itself accepts nearly every change.
      source.append(
          """
          public static class %1$s { %2$s }
          public static class %1$sHooked implements Serializable {
            private static final long serialVersionUID = 1;
            private Object readResolve() { return this; }
            %2$s
          }
          """
              .formatted(change.name(), members.apply(change)));
    }
    Path file =
        Files.writeString(Files.createDirectories(dir).resolve("App.java"), source.append('}'));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    dir.toString(),
                    "-d",
                    dir.toString(),
                    file.toString()))
        .isZero();
    return new Release(
        new URLClassLoader(new URL[] {dir.toUri().toURL()}, Codecs.LOADER), new HashMap<>());
  }
}
