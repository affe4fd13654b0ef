package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles the release of format 1 from the repository's history, and runs it beside this one. */
class ReleasedJarTest {
  private static final String RELEASE = "d858b85";

  @TempDir static Path folder;
  private static RedisServer redis;
  private static JavaProcess old;
  private static Molt molt;
  private static ReleasedInstance current;
  private static final AtomicInteger VERSION = new AtomicInteger();

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    Path zip = folder.resolve("release.zip");
    Process git =
        new ProcessBuilder(
                "git", "-C", "..", "archive", "-o", zip.toString(), RELEASE + ":molt-core/src/main")
            .inheritIO()
            .start();
    assumeTrue(git.waitFor() == 0, "This checkout's history does not have the release");
    String libraries =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !Path.of(entry).equals(Path.of("target/classes").toAbsolutePath()))
            .collect(Collectors.joining(File.pathSeparator));
    Path classes = Files.createDirectories(folder.resolve("classes"));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-nowarn",
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                libraries,
                "-d",
                classes.toString()));
    unpack(zip).filter(file -> file.endsWith(".java")).forEach(arguments::add);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    redis = RedisServer.start();
    String classPath =
        String.join(
            File.pathSeparator,
            classes.toString(),
            folder.resolve("resources").toString(),
            libraries);
    old =
        JavaProcess.start(
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                ReleasedInstance.class.getName(),
                redis.url()));
    assertThat(old.awaitLine("answer ")).contains(folder.getFileName().toString());
    // The old release does not wait for near caches.
    molt = ReleasedInstance.builder(redis.url()).defaults(CacheBuilder::noNearCache).build();
    current = new ReleasedInstance(molt);
    current.rows();
  }

  private static Stream<String> unpack(Path zip) throws IOException {
    List<String> unpacked = new ArrayList<>();
    try (FileSystem archive = FileSystems.newFileSystem(zip);
        Stream<Path> files = Files.walk(archive.getPath("/"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(file.toString().substring(1));
        Files.createDirectories(copy.getParent());
        unpacked.add(Files.copy(file, copy).toString());
      }
    }
    return unpacked.stream();
  }

  @AfterAll
  static void stop() {
    if (molt != null) {
      molt.close();
      old.close();
      redis.close();
    }
  }

  private static String onOld(String action, String source) {
    old.send(action + " " + source);
    return old.awaitLine("answer ").substring("answer ".length());
  }

  private static String next() {
    return "version" + VERSION.incrementAndGet();
  }

  /** Leaves no entry, and returns what the source holds. */
  private static String afresh() {
    current.run("evict", "");
    current.run("evict-page", "");
    return next();
  }

  @ParameterizedTest
  @ValueSource(strings = {"evict", "put", "clear", "clear-view", "clear-scope", "tag"})
  void theOldReleasesInvalidationReachesARowAndThePageThatTheNewOneBuiltFromIt(
      String invalidation) {
    String before = afresh();
    current.run("page", before);
    assertThat(current.run("page", "a miss")).isEqualTo(before);
    assertThat(onOld("row", "a miss")).isEqualTo(before);
    String after = next();
    onOld(invalidation, after);
    assertThat(current.run("page", after)).isEqualTo(after);
  }

  @ParameterizedTest
  @ValueSource(strings = {"evict", "put", "clear", "clear-view", "clear-scope", "tag"})
  void theOldReleaseServesNeitherARowThatTheNewOneInvalidatedNorItsPage(String invalidation) {
    String before = afresh();
    onOld("row", before);
    assertThat(onOld("row", "a miss")).isEqualTo(before);
    assertThat(current.run("page", "a miss")).isEqualTo(before);
    String after = next();
    current.run(invalidation, after);
    assertThat(onOld("page", after)).isEqualTo(after);
  }

  @Test
  void bothHitAPageThatEachHasLoadedAndEitherEvictsIt() {
    String before = afresh();
    current.run("page", before);
    onOld("page", "a miss");
    assertThat(onOld("page", "a miss")).isEqualTo(before);
    long loads = Fleet.count(CacheEvent.LOAD, current.pages());
    assertThat(current.run("page", "a miss")).isEqualTo(before);
    assertThat(Fleet.count(CacheEvent.LOAD, current.pages())).isEqualTo(loads);
    onOld("evict-page", "");
    assertThat(current.pages().getIfPresent("p")).isNull();
  }

  @Test
  void theOldReleasesEvictDuringALoadKeepsThePageFromBeingStored() {
    String before = afresh();
    current.pages().get("p", key -> current.run("row", before) + onOld("evict", ""));
    assertThat(current.pages().getIfPresent("p")).isNull();
  }

  @Test
  void theOldReleaseInvalidatesATagThatALoaderHasNamed() {
    afresh();
    current
        .pages()
        .get(
            "p",
            key -> {
              CurrentLoad.dependOnTag("row:1");
              return "page";
            });
    assertThat(current.pages().getIfPresent("p")).isEqualTo("page");
    onOld("tag", "");
    assertThat(current.pages().getIfPresent("p")).isNull();
  }
}
