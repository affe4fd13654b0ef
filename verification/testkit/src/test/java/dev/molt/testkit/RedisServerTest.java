package dev.molt.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedisServerTest {
  @Test
  void kitStillSeesKeysBehindTlsAPasswordAndDisabledCommands() {
    try (RedisServer redis =
        RedisServer.startWithTls("--requirepass", "p@ss word", "--rename-command", "SCAN", "")) {
      redis.commands().set("a", "1");
      redis.populate(1);
      assertThatThrownBy(() -> redis.commands().scan()).hasMessageContaining("unknown command");
      assertThat(redis.keys()).containsExactly("a", "key:0");
      long before = redis.commandCount();
      assertThat(redis.call("MGET", "a", "key:0")).isEqualTo(List.of("1", "value:0"));
      assertThat(redis.commandCount()).isEqualTo(before + 1);
      assertThat(redis.commandCount("SET")).isEqualTo(1);
    }
  }

  @Test
  void restartLoadsTheLastSnapshot() {
    try (RedisServer redis = RedisServer.start()) {
      redis.commands().set("saved", "1");
      redis.call("SAVE");
      redis.commands().set("lost", "1");
      redis.restart();
      assertThat(redis.commands().keys("*")).containsExactly("saved");
    }
  }

  @Test
  void badArgumentIsReportedWithTheServersOwnWords() {
    assertThatThrownBy(() -> RedisServer.start("--no-such-option", "1"))
        .hasMessageContaining("no-such-option");
  }

  @Test
  void frozenServerThatWasNeverClosedEndsWithItsJvm() {
    try (JavaProcess jvm = JavaProcess.start(Forgetful.class, List.of())) {
      long pid = Long.parseLong(jvm.readLine());
      Path dir = Path.of(jvm.readLine());
      assertThat(ProcessHandle.of(pid)).isPresent();
      jvm.signal("TERM");
      jvm.awaitExit();
      assertThat(ProcessHandle.of(pid)).isEmpty();
      assertThat(dir).doesNotExist();
    }
  }

  static final class Forgetful {
    public static void main(String[] args) throws Exception {
      RedisServer redis = RedisServer.start();
      redis.freeze();
      System.out.println(redis.pid() + "\n" + redis.dir());
      System.in.read();
    }
  }
}
