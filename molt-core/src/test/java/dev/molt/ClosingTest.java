package dev.molt;

import static dev.molt.Fleet.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.RedisServer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It counts the JVM's threads")
class ClosingTest {

  @Test
  void closingReleasesEveryThreadAndConnection() {
    try (RedisServer redis = RedisServer.start()) {
      String clients = redis.info("clients").get("connected_clients");
      Set<Thread> before = Thread.getAllStackTraces().keySet();
      Molt molt = Molt.builder("catalog").redis(redis.url()).build();
      MoltCache<Object, String> cache =
          molt.cache("items", String.class, c -> c.hotSetSize(10).loader(key -> "v"));
      cache.getAsync("k", key -> completedFuture("v")).join();
      cache.warm(List.of(1, 2)).join();
      Set<Thread> own = new HashSet<>(Thread.getAllStackTraces().keySet());
      own.removeAll(before);
      own.removeIf(thread -> !thread.getName().startsWith("molt"));
      assertThat(own).hasSizeGreaterThan(2).allMatch(Thread::isDaemon);

      molt.close();
      until(() -> own.stream().noneMatch(Thread::isAlive));
      until(() -> redis.info("clients").get("connected_clients").equals(clients));
    }
  }
}
