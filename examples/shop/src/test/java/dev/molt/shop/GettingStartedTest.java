package dev.molt.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's whole files, as a reader would paste them. */
class GettingStartedTest {
  /** What the shop has and the page's project lacks. */
  private static final Pattern SHOPS_OWN =
      Pattern.compile(".*(/shop/target/|jpa|hibernate|jdbc/|Hikari|tomcat|webmvc|actuator).*");

  private static String block(String page, String language) throws IOException {
    return Files.readString(Path.of("../../docs", page))
        .split("```" + language + "\n", -1)[1]
        .split("```", -1)[0];
  }

  @Test
  void theSamplesCompileAndTheApplicationPrintsWhatThePageShows(@TempDir Path project)
      throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    entry.contains("molt-")
                        || !SHOPS_OWN.matcher(entry.replace(File.separatorChar, '/')).matches())
            .collect(Collectors.joining(File.pathSeparator));
    Path demo =
        Files.writeString(project.resolve("Demo.java"), block("getting-started.md", "java"));
    Path test =
        Files.writeString(project.resolve("PricesTest.java"), block("guides/testing.md", "java"));
    Files.writeString(
        project.resolve("application.properties"), block("getting-started.md", "properties"));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-parameters",
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    project.toString(),
                    demo.toString(),
                    test.toString()))
        .isZero();

    try (RedisServer redis = RedisServer.start();
        var output =
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    project + File.pathSeparator + classPath,
                    "demo.Demo",
                    "--spring.data.redis.url=" + redis.url(),
                    "--molt.redis.read-timeout=5s",
                    "--molt.redis.write-timeout=10s")
                .redirectErrorStream(true)
                .start()
                .inputReader(UTF_8)) {
      assertThat(
              output.lines().collect(Collectors.joining("\n")).replaceAll("in \\d+ ms", "in 0 ms"))
          .contains(block("getting-started.md", "text").lines().toList());
    }
  }
}
