package dev.molt.drills.probe;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Records the shop's reads of the database, and can slow them down or hold one. */
final class QueryProbe {
  private final Supplier<HikariDataSource> pool;
  private final Queue<String> log = new ConcurrentLinkedQueue<>();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicBoolean holdNext = new AtomicBoolean();
  private final Semaphore held = new Semaphore(0);
  private final Semaphore released = new Semaphore(0);

  @SuppressWarnings("ThreadLocalUsage") // A shop has one probe.
  private final ThreadLocal<Long> queryNanos = ThreadLocal.withInitial(() -> 0L);

  private volatile long delayMillis;

  QueryProbe(Supplier<HikariDataSource> pool) {
    this.pool = pool;
  }

  /** Runs outside the cache, and tells the client what the cache cost. */
  @Nullable Object aroundRequest(MethodInvocation call) throws Throwable {
    queryNanos.set(0L);
    long start = System.nanoTime();
    try {
      return call.proceed();
    } finally {
      long inCache = System.nanoTime() - start - queryNanos.get();
      if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes request) {
        HttpServletResponse response = request.getResponse();
        if (response != null) {
          response.setHeader(ProbedShop.QUERIED, Boolean.toString(queryNanos.get() > 0));
          response.setHeader(ProbedShop.CACHE_NANOS, Long.toString(inCache));
        }
      }
    }
  }

  /** Runs inside the cache and outside the pool, so a query that waits for the pool counts. */
  @Nullable Object aroundQuery(MethodInvocation call) throws Throwable {
    if (!isRead(call)) {
      return call.proceed();
    }
    long start = System.nanoTime();
    try {
      HikariDataSource connections = pool.get();
      boolean exhausted =
          connections.getHikariPoolMXBean().getActiveConnections()
              >= connections.getMaximumPoolSize();
      log.add(System.currentTimeMillis() + "," + running.incrementAndGet() + "," + exhausted);
      Object result = call.proceed();
      if (holdNext.getAndSet(false)) {
        held.release();
        released.acquire();
      }
      return result;
    } finally {
      running.decrementAndGet();
      queryNanos.set(queryNanos.get() + System.nanoTime() - start);
    }
  }

  @Nullable Object inTransaction(MethodInvocation call) throws Throwable {
    if (delayMillis > 0 && isRead(call)) {
      Thread.sleep(delayMillis);
    }
    return call.proceed();
  }

  void slowDown(long millis) {
    delayMillis = millis;
  }

  /** Makes the next query wait, with the row that it has read, until it is released. */
  void holdNext() {
    holdNext.set(true);
  }

  void awaitHeld() throws InterruptedException {
    if (!held.tryAcquire(60, SECONDS)) {
      throw new IllegalStateException("No query arrived to be held");
    }
  }

  void release() {
    released.release();
  }

  /** Returns the queries since the last call, each as {@code time,running,exhausted}. */
  String drain() {
    StringJoiner queries = new StringJoiner(" ");
    for (String query = log.poll(); query != null; query = log.poll()) {
      queries.add(query);
    }
    return queries.toString();
  }

  private static boolean isRead(MethodInvocation call) {
    // A default method only calls another one, which would count twice.
    return call.getMethod().getName().startsWith("find") && !call.getMethod().isDefault();
  }
}
