package dev.molt.spring.internal.cache;

import dev.molt.spring.internal.compat.ClassPath;
import java.util.concurrent.CompletableFuture;
import reactor.core.scheduler.Schedulers;

/** Waits for invalidations where a thread may wait. */
public final class Waiting {
  private static final boolean REACTOR = ClassPath.has("reactor.core.scheduler.Schedulers");

  private Waiting() {}

  /** Returns at once on an event loop. This instance sees the invalidation all the same. */
  public static void unlessOnEventLoop(CompletableFuture<?> sent) {
    if (!isOnEventLoop()) {
      sent.join();
    }
  }

  public static boolean isOnEventLoop() {
    return REACTOR && Schedulers.isInNonBlockingThread();
  }

  /** Says whether this thread completes other callers' futures, and so has no caller's context. */
  public static boolean isOnSharedThread() {
    Thread thread = Thread.currentThread();
    return isOnEventLoop()
        || thread.getName().equals("molt-worker")
        || thread.getClass().getSimpleName().equals("FastThreadLocalThread");
  }
}
