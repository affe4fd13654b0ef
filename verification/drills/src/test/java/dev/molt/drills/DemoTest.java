package dev.molt.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.molt.testkit.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void interruptedDemoLeavesNoProcessAndNoFile(@TempDir Path temp) throws Exception {
    // PostgreSQL may run as another user.
    Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwxr-xr-x"));
    List<String> jvm = List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temp);
    try (JavaProcess demo = JavaProcess.start(Demo.class, jvm)) {
      ProcessHandle handle = ProcessHandle.of(demo.pid()).orElseThrow();
      await()
          .atMost(Duration.ofSeconds(90))
          .until(() -> handle.children().filter(DemoTest::isJava).count() == 2);
      List<ProcessHandle> started = new ArrayList<>(handle.descendants().toList());
      assertThat(started).as("Redis and two shops").hasSize(3);
      try (var pidFiles = Files.find(temp, 3, (file, any) -> file.endsWith("postmaster.pid"))) {
        for (Path file : pidFiles.toList()) {
          started.add(ProcessHandle.of(Long.parseLong(Files.readAllLines(file).get(0))).get());
        }
      }

      // The JVM treats it like Ctrl-C's SIGINT, which a build run in the background ignores.
      demo.signal("TERM");

      assertThat(demo.awaitExit()).isNotZero();
      // A process that has ended, but was not yet reaped by init, has no command.
      await()
          .untilAsserted(
              () -> assertThat(started).noneMatch(it -> it.info().command().isPresent()));
      assertThat(temp).isEmptyDirectory();
    }
  }

  private static boolean isJava(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/java");
  }
}
