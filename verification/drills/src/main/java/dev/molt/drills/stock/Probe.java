package dev.molt.drills.stock;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Component;

/** Gives each query its time, and records the queries and whether a request has loaded. */
@Component
class Probe {
  private static final long QUERY_MILLIS = 5;

  private final HikariDataSource pool;
  private final Queue<String> log = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("ThreadLocalUsage") // An application has one probe.
  private final ThreadLocal<Boolean> loaded = ThreadLocal.withInitial(() -> false);

  private volatile Semaphore cores = new Semaphore(Integer.MAX_VALUE);

  Probe(HikariDataSource pool) {
    this.pool = pool;
  }

  /** Has the database work on only so many queries at once. */
  void setCores(int count) {
    cores = new Semaphore(count, true);
  }

  /** Stands for the database's work on a query, while the caller holds its connection. */
  void work() throws InterruptedException {
    HikariPoolMXBean state = pool.getHikariPoolMXBean();
    int waiting = state.getThreadsAwaitingConnection();
    int active = state.getActiveConnections();
    log.add(
        System.currentTimeMillis()
            + ","
            + (active + waiting)
            + ","
            + (active >= pool.getMaximumPoolSize() && waiting > 0));
    Semaphore own = cores;
    own.acquire();
    try {
      Thread.sleep(QUERY_MILLIS);
    } finally {
      own.release();
    }
  }

  void loaded() {
    loaded.set(true);
  }

  /** Says whether this thread has run a loader since the last call. */
  boolean takeLoaded() {
    boolean was = loaded.get();
    loaded.remove();
    return was;
  }

  /** Returns the queries since the last call, each as {@code time,running,exhausted}. */
  String drain() {
    StringJoiner queries = new StringJoiner(" ");
    for (String query = log.poll(); query != null; query = log.poll()) {
      queries.add(query);
    }
    return queries.toString();
  }
}
