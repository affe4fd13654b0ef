package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class VirtualThreadsTest {
  private static final int JAVA = Runtime.version().feature();

  @Test
  void theTestsRunOnVirtualThreadsWhereJavaHasThem() {
    assertThat(List.of(Thread.currentThread(), Instance.elsewhere(Thread::currentThread)))
        .allMatch(thread -> thread.toString().startsWith("VirtualThread") == (JAVA >= 21));
  }

  @Test
  void noCallWaitsWhilePinnedToItsCarrier() {
    assumeTrue(
        JAVA >= 21 && JAVA <= 25, "Only Java 21 to 25 can pin a thread that holds a monitor");
    // Java 24 ended that kind of pinning, and this flag brings it back.
    List<String> flags = JAVA >= 24 ? List.of("-XX:LockingMode=1") : List.of();
    try (JavaProcess callers = JavaProcess.start(Callers.class, flags)) {
      assertThat(callers.awaitLine("healthy:")).isEqualTo("healthy: []");
      assertThat(callers.awaitLine("outage:")).isEqualTo("outage: []");
      assertThat(callers.awaitLine("control:")).contains("CallerThread.await");
    }
  }

  /**
   * Prints where threads were pinned: with Redis up, with it down, and under a caller's monitor.
   */
  static final class Callers {
    private static final String PINNED = "jdk.VirtualThreadPinned";

    public static void main(String[] arguments) throws IOException {
      try (FaultyProxy proxy = FaultyProxy.to(Instance.redis().port());
          Instance app =
              Instance.of(fresh())
                  .molt(m -> m.redis(proxy.url()))
                  .cache("near", c -> c.nearMaxSize(10))
                  .bean(DataSource.class, Rows.h2())
                  .start(Rows.InTransactions.class, Rows.class, Catalog.class)) {
        IntStream.range(0, 4).forEach(i -> app.bean(Rows.class).write("row" + i, "name"));
        System.out.println("healthy: " + pinned(() -> callFromManyThreads(app)));
        proxy.refuse();
        System.out.println("outage: " + pinned(() -> callFromManyThreads(app)));
        proxy.heal();
        Instance.eventually(() -> app.manager().getMolt().stats().healthy());
        proxy.delay(Duration.ofMillis(50));
        System.out.println(
            "control: "
                + pinned(
                    () ->
                        Instance.runElsewhere(
                            () -> {
                              synchronized (app) {
                                app.stored("near", "key");
                              }
                            })));
      }
    }

    private static void callFromManyThreads(Instance app) {
      String opened = fresh();
      IntStream.range(0, 30)
          .mapToObj(i -> inBackground(() -> callEverything(app, "row" + i % 4, opened)))
          .toList()
          .forEach(CompletableFuture::join);
    }

    private static boolean callEverything(Instance app, String id, String opened) {
      Catalog catalog = app.bean(Catalog.class);
      Rows rows = app.bean(Rows.class);
      catalog.find(id, Callers::load);
      catalog.findSync(fresh(), Callers::load);
      catalog.findInTwo(id, Callers::load);
      catalog.findFuture(id, () -> completedFuture(load())).join();
      catalog.save(id, Callers::load);
      catalog.evict(id);
      catalog.clear();
      for (Cache cache : List.of(app.cache("near"), app.cache(opened))) {
        cache.get(id, Callers::load);
        cache.get(fresh());
        cache.put(id, "put");
        cache.putIfAbsent(fresh(), "put");
        cache.evictIfPresent(id);
      }
      rows.findAll(List.of(id));
      app.manager().invalidateTag("row:" + id);
      new TransactionTemplate(app.bean(PlatformTransactionManager.class))
          .executeWithoutResult(
              tx -> {
                catalog.find(fresh(), Callers::load);
                catalog.save(id, Callers::load);
                catalog.evict(id);
              });
      return true;
    }

    /** A loader that waits shows a monitor that Molt holds around it. */
    private static String load() {
      LockSupport.parkNanos(1_000_000);
      return "value";
    }

    private static List<String> pinned(Runnable calls) throws IOException {
      // The JVM pins a thread that loads a class, so the first round is not recorded.
      calls.run();
      Path file = Files.createTempFile("pinned", ".jfr");
      try (Recording recording = new Recording()) {
        recording.enable(PINNED).withThreshold(Duration.ZERO).withStackTrace();
        recording.start();
        calls.run();
        recording.dump(file);
      }
      return RecordingFile.readAllEvents(file).stream()
          .filter(event -> event.getEventType().getName().equals(PINNED))
          .filter(Callers::isWait)
          .map(Callers::place)
          .distinct()
          .toList();
    }

    /**
     * From Java 24 on, the event also reports a brush with another thread's short critical section.
     */
    private static boolean isWait(RecordedEvent event) {
      return !event.hasField("blockingOperation")
          || !event.getString("blockingOperation").equals("Contended monitor enter");
    }

    private static String place(RecordedEvent event) {
      return event.getStackTrace().getFrames().stream()
          .map(frame -> frame.getMethod().getType().getName() + "." + frame.getMethod().getName())
          .filter(name -> !name.matches("(java|jdk)\\..*"))
          .limit(3)
          .toList()
          .toString();
    }

    private Callers() {}
  }
}
