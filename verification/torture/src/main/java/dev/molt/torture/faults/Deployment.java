package dev.molt.torture.faults;

import dev.molt.testkit.RedisServer;
import java.util.List;

/** Running Redis servers, with the faults that are particular to their topology. */
public interface Deployment extends AutoCloseable {
  String url();

  List<RedisServer> primaries();

  /** Returns the faults that {@link #strike} knows. */
  List<Fault> ownFaults();

  void strike(Fault fault, Scene scene);

  void awaitHealthy();

  /** Says whether a near cache can work on it. */
  default boolean reportsChanges() {
    return true;
  }

  @Override
  void close();
}
