package dev.molt.internal.store;

import java.security.SecureRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The real clock and Molt's own daemon threads, which start when they are first needed. After
 * {@link #close}, a step runs at once on the thread that submits it, so that no call hangs.
 */
public final class SystemScheduler implements Scheduler {
  private static final long ODD_STEP = 0x9E3779B97F4A7C15L;

  private static final int MOST_LOADER_THREADS = 256;

  private final AtomicLong ids = new AtomicLong(new SecureRandom().nextLong());
  private final ClassLoader loader;
  private final ScheduledThreadPoolExecutor timer;
  private final ForkJoinPool pool;
  private final ExecutorService loaders;
  private final Executor workers;

  public SystemScheduler(ClassLoader loader) {
    this.loader = loader;
    timer = new ScheduledThreadPoolExecutor(1, task -> prepare(new Thread(task), "molt-timer"));
    timer.setRemoveOnCancelPolicy(true);
    // A fork-join pool adds a thread when an asynchronous loader joins another cache call.
    pool =
        new ForkJoinPool(
            Math.max(8, 2 * Runtime.getRuntime().availableProcessors()),
            owner -> prepare(new ForkJoinWorkerThread(owner) {}, "molt-worker"),
            null,
            true);
    workers = task -> submit(pool, task);
    loaders =
        new ThreadPoolExecutor(
            0,
            MOST_LOADER_THREADS,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> prepare(new Thread(task), "molt-loader"),
            (task, full) -> workers.execute(task));
  }

  private <T extends Thread> T prepare(T thread, String name) {
    thread.setName(name);
    thread.setDaemon(true);
    thread.setContextClassLoader(loader);
    return thread;
  }

  private static void submit(Executor executor, Runnable task) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  @Override
  public long newId() {
    long id = ids.addAndGet(ODD_STEP);
    return id == 0 ? newId() : id;
  }

  @Override
  public double random() {
    return ThreadLocalRandom.current().nextDouble();
  }

  @Override
  public Runnable after(long delayNanos, Runnable task) {
    try {
      Future<?> scheduled = timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
      return () -> scheduled.cancel(false);
    } catch (RejectedExecutionException closed) {
      task.run();
      return () -> {};
    }
  }

  @Override
  public Executor workers() {
    return workers;
  }

  @Override
  public Executor background() {
    return loaders;
  }

  @Override
  public void close() {
    // Timers that are still set run when they are due, and their thread ends after the last.
    timer.shutdown();
    pool.shutdown();
    loaders.shutdownNow();
  }
}
