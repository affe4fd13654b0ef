package dev.molt.torture;

import dev.molt.testkit.JavaProcess;
import dev.molt.torture.app.Assignment;
import dev.molt.torture.app.Worker;
import dev.molt.torture.faults.Scene;
import dev.molt.torture.ledger.Ledger.Signal;
import java.util.ArrayList;
import java.util.List;

/** The application's processes. One that ends by itself fails the run. */
final class Fleet implements AutoCloseable {
  private static final List<String> JVM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Xmx256m");

  private final List<JavaProcess> workers = new ArrayList<>();
  private final List<JavaProcess> starting = new ArrayList<>();

  Fleet(int size) {
    while (workers.size() < size) {
      workers.add(JavaProcess.start(Worker.class, JVM));
    }
  }

  void start(Assignment assignment, Scene scene) {
    for (int place = 0; place < workers.size(); place++) {
      assign(place, assignment, scene);
    }
    awaitRunning();
  }

  private void assign(int place, Assignment assignment, Scene scene) {
    JavaProcess worker = workers.get(place);
    worker.send(assignment.forProcess(place, scene.random().nextLong()).toLine());
    starting.add(worker);
  }

  private void awaitRunning() {
    starting.forEach(worker -> worker.awaitLine(Worker.RUNNING));
    starting.clear();
  }

  /** Kills one process. Its successor starts while the next faults strike. */
  void killOne(Assignment assignment, Scene scene) {
    awaitRunning();
    int victim = scene.random().nextInt(workers.size());
    if (!workers.get(victim).isAlive()) {
      throw new IllegalStateException("An application process has ended by itself.");
    }
    workers.get(victim).close();
    workers.set(victim, JavaProcess.start(Worker.class, JVM));
    assign(victim, assignment, scene);
  }

  /** Pauses one process, sometimes for longer than a lease's deadline. */
  void pauseOne(Scene scene) {
    JavaProcess victim = scene.oneOf(workers);
    victim.freeze();
    scene.linger(200, 4000);

    victim.thaw();
  }

  void delayAll(Scene scene) {
    strikeNetwork(Signal.DELAYED, -1, scene);
  }

  void silenceOne(Scene scene) {
    strikeNetwork(Signal.SILENCED, 1L << scene.random().nextInt(workers.size()), scene);
  }

  private static void strikeNetwork(Signal signal, long processes, Scene scene) {
    scene.ledger().set(signal, processes);
    scene.linger(500, 2500);
    scene.ledger().set(signal, 0);
  }

  void stop() {
    awaitRunning();
    workers.forEach(worker -> worker.send("stop"));
    workers.forEach(worker -> worker.awaitLine(Worker.STOPPED));
  }

  @Override
  public void close() {
    workers.forEach(JavaProcess::close);
  }
}
