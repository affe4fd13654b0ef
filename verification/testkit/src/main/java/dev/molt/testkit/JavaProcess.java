package dev.molt.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/**
 * Another JVM, talked to line by line. Its standard error goes to this JVM's.
 *
 * <pre>{@code
 * try (JavaProcess holder = JavaProcess.start(Holder.class, List.of(), redis.url())) {
 *   holder.send("load a");
 *   holder.awaitLine("loading");
 *   holder.kill();
 * }
 * }</pre>
 */
public final class JavaProcess implements AutoCloseable {
  private final Resources resources = new Resources();
  private final Process process;

  /** Lines of standard output, and then one empty element for its end. */
  private final BlockingQueue<Optional<String>> output = new LinkedBlockingQueue<>();

  private JavaProcess(List<String> javaArguments) {
    List<String> command = new ArrayList<>(List.of(Processes.jdkTool("java")));
    command.addAll(List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"));
    // A killed JVM removes no files, so it gets a folder that goes with it.
    command.add("-Djava.io.tmpdir=" + resources.directory("molt-java-"));
    command.addAll(javaArguments);
    process = resources.closingOnFailure(() -> resources.process(new ProcessBuilder(command)));
    Processes.daemon(
        "java-process-out",
        () -> {
          pump(process.inputReader(UTF_8), line -> output.add(Optional.of(line)));
          output.add(Optional.empty());
        });
    Processes.daemon(
        "java-process-err", () -> pump(process.errorReader(UTF_8), System.err::println));
  }

  /** Runs a main class on this JVM's class path. */
  public static JavaProcess start(Class<?> main, List<String> jvmArgs, String... args) {
    List<String> arguments = new ArrayList<>(jvmArgs);
    String classPath =
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
    arguments.addAll(List.of("-cp", classPath, main.getName()));
    arguments.addAll(List.of(args));
    return new JavaProcess(arguments);
  }

  /** Runs {@code java} with just these arguments, such as {@code -jar shop.jar}. */
  public static JavaProcess start(List<String> javaArguments) {
    return new JavaProcess(javaArguments);
  }

  /** Writes a line to the process's standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException("Process " + pid() + " takes no input", e);
    }
  }

  /** Returns the next line of standard output. */
  public String readLine() {
    return awaitLine("");
  }

  /** Skips output up to a line that contains this text, and returns that line. */
  public String awaitLine(String text) {
    return awaitLine(text, Waits.LIMIT);
  }

  /** Like {@link #awaitLine(String)}. If no such line comes, the error shows what came instead. */
  public String awaitLine(String text, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    StringBuilder skipped = new StringBuilder();
    while (true) {
      Optional<String> line =
          Waits.on(() -> output.poll(deadline - System.nanoTime(), NANOSECONDS));
      if (line == null || line.isEmpty()) {
        if (line != null) {
          output.add(line);
        }
        String why = line == null ? "took over " + limit.toSeconds() + " s" : "ended";
        throw new IllegalStateException(
            "Process " + pid() + " " + why + " with no line containing '" + text + "'" + skipped);
      }
      if (line.get().contains(text)) {
        return line.get();
      }
      skipped.append('\n').append(line.get());
    }
  }

  /** Waits for the process to end, and returns its exit code. */
  public int awaitExit() {
    Waits.until("process " + pid() + " to end", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Ends the process with SIGKILL, and returns when it is gone. */
  public void kill() {
    Processes.kill(process);
  }

  /** Stops the process with SIGSTOP, like a long pause for garbage collection. */
  public void freeze() {
    signal("STOP");
  }

  /** Lets a frozen process go on. */
  public void thaw() {
    signal("CONT");
  }

  /** Sends a signal by name, such as {@code TERM}. */
  public void signal(String name) {
    Processes.signal(process, name);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public void close() {
    resources.close();
  }

  private static void pump(BufferedReader reader, Consumer<String> sink) {
    try (reader) {
      reader.lines().forEach(sink);
    } catch (IOException | UncheckedIOException ended) {
      // The process is gone.
    }
  }
}
