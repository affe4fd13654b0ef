package dev.molt.internal.engine;

import java.lang.reflect.Type;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * An encoded value that is not sent yet, as in a transaction. The futures never fail. A fill that
 * is neither sent nor dropped costs its waiters one deadline; a put costs nothing.
 */
public interface Write {

  Key key();

  /** Returns the load that the value came from. A put has one only if it answers a miss. */
  Optional<Load> load();

  /**
   * Sends it. A compact fill's future is complete at once, and any other when Redis has answered.
   */
  CompletableFuture<Void> send();

  /** Gives it up: a fill is dropped, and a put becomes an evict. */
  CompletableFuture<Void> drop();

  /** Gives up a fill whose transaction has committed a later change of its key. */
  default void supersede() {}

  /** Returns a copy of the value, unless it cannot be cached or is of another type. */
  Optional<Hit> read(Type type);
}
