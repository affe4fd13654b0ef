package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.Adapters;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Intent;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the annotations ask for around one call. It is made on the calling thread. */
interface Advice {
  /** Says whether it needs the whole result, so that a stream must be collected first. */
  boolean needsResult();

  /**
   * Starts one run of the method. A publisher has one for each subscriber.
   *
   * @param subscriber gives the entries of the Reactor context, if there is one
   */
  Run start(Transaction transaction, SourceCall around, Supplier<Map<Object, Object>> subscriber);

  /** One run: look up, run the method unless that hit, then tell how it ended. */
  abstract class Run implements Intent {
    final Transaction transaction;
    final SourceCall call;

    Run(Transaction transaction, SourceCall around) {
      this.transaction = transaction;
      call = Adapters.call(transaction, around);
      call.intend(this);
    }

    /** Blocks, and returns a hit if the method need not run. */
    Optional<Hit> lookUp() {
      return Optional.empty();
    }

    CompletableFuture<Optional<Hit>> lookUpAsync() {
      return completedFuture(Optional.empty());
    }

    /** Ends a run whose method has failed, and returns what to serve instead, if anything. */
    Optional<Hit> threw(Throwable failure) {
      return call.threw(failure);
    }

    /** Blocks as {@link #lookUp} does, except for a load that this thread has started itself. */
    CompletableFuture<Optional<Hit>> lookUpHere() {
      return completedFuture(Optional.empty());
    }

    /**
     * Says after a miss whether the caller may leave with an expired value if the method is slow.
     */
    boolean hasSoftTimeout() {
      return false;
    }

    /**
     * Runs the rest of such a call on another thread, and returns its result or the expired value.
     */
    @Nullable Object elsewhere(
        Supplier<@Nullable Object> rest, Function<Hit, @Nullable Object> expired) {
      return rest.get();
    }

    /** Runs the method, or starts an asynchronous one. */
    @Nullable Object proceed(Invoked invoked) {
      return call.run(invoked::proceed);
    }

    /**
     * Ends a run that has a value, from the method or a hit. It evaluates expressions on this
     * thread, and completes when Redis has answered.
     *
     * @param result the value as the caller gets it, which may be inside an {@code Optional}
     * @param mayEncode whether this thread may encode values, which an I/O thread may not
     */
    abstract CompletableFuture<?> returned(
        @Nullable Object value, @Nullable Object result, boolean mayEncode);

    /**
     * Invalidates for a method that has no result, but may have changed the source.
     *
     * @param kept whether its changes stand even if Molt has seen no commit. Then, as after a
     *     commit, a key that needs the result is covered by a clear.
     */
    CompletableFuture<?> invalidateAnyway(boolean kept) {
      if (call.mayHaveCommitted() || (kept && !transaction.isActive())) {
        return call.submit(covering()).answered();
      }
      if (needsResult()) {
        transaction.submitOnCommit(covering());
      }
      return transaction.submit(known()).answered();
    }
  }
}
