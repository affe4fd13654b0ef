package dev.molt.benchmarks;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.molt.testkit.JavaProcess;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts each worker JVM when it is first needed, and asks one at a time. */
final class Workers implements AutoCloseable {
  static final List<String> JVM_ARGUMENTS = List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

  private final ObjectMapper json = new ObjectMapper();
  private final Map<String, JavaProcess> processes = new HashMap<>();
  private final List<String> jvmArguments = new ArrayList<>(JVM_ARGUMENTS);

  Workers(List<String> extraJvmArguments) {
    jvmArguments.addAll(extraJvmArguments);
  }

  void tell(Request.Task task, Trial trial) {
    ask(new Request(task, trial, 0), Boolean.class);
  }

  <T> T ask(Request request, Class<T> replyType) {
    JavaProcess worker =
        processes.computeIfAbsent(
            request.trial().setup().contender().jvm,
            name -> JavaProcess.start(Worker.class, jvmArguments));
    try {
      worker.send(json.writeValueAsString(request));
      String line =
          worker.awaitLine(
              Worker.REPLY, Duration.ofMinutes(10).plusSeconds(2 * (long) request.seconds()));
      return json.readValue(line.substring(Worker.REPLY.length()), replyType);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    } catch (IllegalStateException e) {
      worker.close();
      throw new IllegalStateException(
          request.task() + " failed for " + request.trial() + ": " + e.getMessage(), e);
    }
  }

  /** Lets the JVMs end by themselves, so that a flight recording is written. */
  @Override
  public void close() {
    List<JavaProcess> alive = processes.values().stream().filter(JavaProcess::isAlive).toList();
    alive.forEach(worker -> worker.send(Worker.EXIT));
    alive.forEach(JavaProcess::awaitExit);
    processes.values().forEach(JavaProcess::close);
    processes.clear();
  }
}
