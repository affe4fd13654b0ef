package dev.molt.spring.internal.cache;

import java.util.concurrent.CompletableFuture;
import org.springframework.util.ClassUtils;
import reactor.core.scheduler.Schedulers;

/** Waits for invalidations where a thread may wait. */
public final class Waiting {
  private static final boolean REACTOR =
      ClassUtils.isPresent("reactor.core.scheduler.Schedulers", Waiting.class.getClassLoader());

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
}
