package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Hit;
import dev.molt.spring.internal.tx.Intent;
import dev.molt.spring.internal.tx.Outcome;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the annotations ask for around one call. It is made on the calling thread. */
interface Call {

  /** Says whether the steps need the whole result, so that a stream must be collected first. */
  boolean needsResult();

  /** Starts one run of the method. A publisher has one for each subscriber. */
  Steps start(Surroundings surroundings);

  /**
   * The steps of one run: look up, run the method unless that hit, then tell how it ended. The
   * futures complete when Redis has answered.
   */
  interface Steps extends Intent {
    /** Blocks, and returns a hit if the method need not run. */
    default Optional<Hit> lookUp() {
      return Optional.empty();
    }

    default CompletableFuture<Optional<Hit>> lookUpAsync() {
      return completedFuture(Optional.empty());
    }

    /** Runs the method, or starts an asynchronous one. */
    default <T extends @Nullable Object> T run(Supplier<T> method) {
      return method.get();
    }

    /** Returns the surroundings of the cached calls that an asynchronous method makes. */
    Nesting nesting();

    /**
     * Ends a run that has a value, from the method or a hit. Expressions are evaluated on this
     * thread.
     *
     * @param result the value as the caller gets it, which may be inside an {@code Optional}
     * @param onThisThread whether this thread may encode values, which an I/O thread may not
     */
    CompletableFuture<?> returned(
        @Nullable Object value, @Nullable Object result, Outcome outcome, boolean onThisThread);

    /** Ends the loads of a method that threw, and returns what to serve instead, if anything. */
    default Optional<Hit> failed(Throwable failure) {
      return Optional.empty();
    }

    /** Invalidates for a method that has no result, but may have changed the source. */
    CompletableFuture<?> invalidateAnyway();

    /** Frees whatever is still held. It may be called at any time, and more than once. */
    default void close() {}
  }
}
