package dev.molt.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one server owns. It is released, newest first, on close or when the JVM exits. */
final class Resources implements AutoCloseable {
  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<Runnable> releases = new ArrayDeque<>();
  private final Thread exitHook = new Thread(this::release, "molt-testkit-exit");
  private boolean closed;

  Resources() {
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** Opens under the lock, so that an exit cannot slip between opening and recording. */
  <T> T open(Supplier<T> open, Consumer<T> release) {
    lock.lock();
    try {
      if (closed) {
        throw new IllegalStateException("Already closed");
      }
      T resource = open.get();
      releases.push(() -> release.accept(resource));
      return resource;
    } finally {
      lock.unlock();
    }
  }

  Process process(ProcessBuilder builder) {
    return open(() -> Processes.start(builder), Processes::kill);
  }

  Path directory(String prefix) {
    return open(
        () -> {
          try {
            return Files.createTempDirectory(prefix);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        Resources::delete);
  }

  /** Runs a start-up, and releases what it had opened if it fails. */
  <T> T closingOnFailure(Supplier<T> startUp) {
    try {
      return startUp.get();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    release();
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // The hook finds nothing left to do.
    }
  }

  private void release() {
    boolean interrupted = Thread.interrupted();
    lock.lock();
    try {
      closed = true;
      while (!releases.isEmpty()) {
        try {
          releases.pop().run();
        } catch (RuntimeException e) {
          System.err.println("The test kit could not clean up: " + e);
        }
      }
    } finally {
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void delete(Path directory) {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
