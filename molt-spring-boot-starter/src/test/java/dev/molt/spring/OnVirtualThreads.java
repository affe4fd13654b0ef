package dev.molt.spring;

import java.lang.reflect.Method;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * From Java 21 on, runs every test of this module on a virtual thread. JUnit finds it as a service.
 */
public final class OnVirtualThreads implements InvocationInterceptor {
  static final boolean AVAILABLE = Runtime.version().feature() >= 21;

  /** Returns virtual threads where there are any, and daemon threads elsewhere. */
  static ThreadFactory threads() {
    if (AVAILABLE) {
      return new VirtualThreadTaskExecutor("test-caller-").getVirtualThreadFactory();
    }
    return task -> {
      Thread thread = new Thread(task, "test-caller");
      thread.setDaemon(true);
      return thread;
    };
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    run(test);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    run(test);
  }

  private static void run(Invocation<Void> test) throws Throwable {
    if (!AVAILABLE) {
      test.proceed();
      return;
    }
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Thread thread =
        threads()
            .newThread(
                () -> {
                  try {
                    test.proceed();
                  } catch (Throwable thrown) {
                    failure.set(thrown);
                  }
                });
    thread.start();
    thread.join();
    if (failure.get() != null) {
      throw failure.get();
    }
  }
}
