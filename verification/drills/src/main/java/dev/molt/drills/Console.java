package dev.molt.drills;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** The terminal of a demo or a drill: progress on standard error, results on standard output. */
final class Console {
  /** A program that returns its exit code. */
  interface Program {
    int run(Console console) throws Exception;
  }

  private final long start = System.nanoTime();

  /** Runs a program and exits, which stops every server that it started. */
  static void run(Program program) {
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
    // The JDK keeps five idle connections to a server, so a crowd would open new ones each time.
    System.setProperty("http.maxConnections", "400");
    int code = 2;
    try {
      code = program.run(new Console());
    } catch (Exception e) {
      if (!exiting()) {
        System.err.println("The run broke off: " + e);
      }
    }
    System.exit(code);
  }

  void progress(String message) {
    long seconds = (System.nanoTime() - start) / 1_000_000_000;
    System.err.printf(Locale.ROOT, "[%d:%02d] %s%n", seconds / 60, seconds % 60, message);
  }

  /** Describes the machine, since every time that is printed depends on it. */
  static String machine() {
    return String.format(
        Locale.ROOT,
        "%d cores (%s, %s), Java %s, %s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        Database.engine());
  }

  /** After Ctrl-C the servers vanish under the program, and its complaint would only confuse. */
  private static boolean exiting() {
    try {
      return Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException shutdownInProgress) {
      return true;
    }
  }
}
