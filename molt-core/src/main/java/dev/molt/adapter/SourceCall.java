package dev.molt.adapter;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of the application's code that reads or changes the source, with the cached reads that
 * can spare it and the changes that follow it. Cached calls that the code makes are nested in it.
 *
 * <pre>{@code
 * SourceCall call = Adapters.call(Adapters.currentTransaction(), Adapters.currentCall());
 * products.readIn(call, key, spec, value -> true);
 * Object product = call.get(() -> repository.find(42));
 * }</pre>
 *
 * <p>In place of {@link #get}, an adapter can take the steps itself: {@link #lookUp}, after a miss
 * {@link #run}, then {@link #returned} or {@link #threw}, and always {@link #close}.
 */
public interface SourceCall extends AutoCloseable {

  /** Returns the cached value, or else runs the loader on this thread. */
  @Nullable Object get(Supplier<? extends @Nullable Object> loader);

  /** Does the same without blocking. Cancelling the result ends the load. */
  CompletableFuture<@Nullable Object> getAsync(Supplier<? extends CompletionStage<?>> loader);

  /** Asks the reads in turn until one hits. */
  Optional<Hit> lookUp();

  /** Does the same without blocking. A miss completes on a thread that may block. */
  CompletableFuture<Optional<Hit>> lookUpAsync();

  /** Blocks as {@link #lookUp} does, except for a load that this thread has started itself. */
  CompletableFuture<Optional<Hit>> lookUpHere();

  /** Says what the code is going to invalidate, for a transaction that commits inside it. */
  void intend(Intent intent);

  /** Runs the code, or starts it if it is asynchronous. */
  <T extends @Nullable Object> T run(Supplier<T> code);

  /** Returns a task whose cached reads count for this call's load, on whichever thread it runs. */
  Runnable carry(Runnable task);

  /** Does the same for this thread, until what it returns is run here. */
  Runnable carryHere();

  /**
   * Completes the future that this call's caller has. The cached reads of the stages that follow
   * count for the load around it.
   */
  <T extends @Nullable Object> void relay(
      CompletableFuture<? extends T> outcome, CompletableFuture<T> result);

  /**
   * Sends changes now if a transaction inside may have committed, and otherwise with this call's.
   */
  Receipt submit(List<Change> changes);

  /** Adds a change for {@link #returned} to submit. */
  void thenSubmit(Change change);

  /** Adds a put of the result for {@link #returned} to submit. */
  void thenPut(Put put);

  /**
   * Stores the result and submits the changes.
   *
   * @param mayEncode whether this thread may run a codec, which an I/O thread may not
   * @return completes when the caller may have the result
   */
  CompletableFuture<?> returned(@Nullable Object value, boolean mayEncode);

  /** Ends the loads after a failure, and returns what to serve instead, if anything. */
  Optional<Hit> threw(Throwable failure);

  /** Tells this call and those around it that a read-write transaction is about to commit. */
  void noteCommit();

  /**
   * Tells them that the code may have seen what the source does not hold, as in a transaction that
   * was rolled back. Their loads store nothing, and their puts evict.
   */
  void distrust();

  /**
   * Returns what the innermost load with {@code auto-evict} has read, or null outside such loads.
   */
  Watcher.@Nullable Reading reading();

  /** Keeps the result of this call alone from being stored by its reads. */
  void storeNothing();

  /** Writes their intents to an outbox, in the transaction that is about to commit. */
  void writeIntentsTo(Outbox outbox);

  /**
   * Sends the known part of their intents at once. If there is more, later reads in this call
   * bypass.
   */
  Receipt sendIntents();

  /** Says whether a read-write transaction may have committed inside this call. */
  boolean mayHaveCommitted();

  /** Says whether the reads inside this call go past the caches. */
  boolean isBypassing();

  /** Frees the leases that are still held. Any thread may call it, at any time. */
  @Override
  void close();

  /**
   * Says that the caller only joins what {@link #returned} gives, which saves a hand-off between
   * threads.
   */
  void expectJoin();

  /** Says after a miss whether the caller may get an expired value if the load is slow. */
  boolean hasSoftTimeout();

  /** Says whether that holds for a blocking load too, which must then run on another thread. */
  boolean mayLeaveLoad();

  /**
   * Runs the rest of a blocking call on another thread, and waits for it up to the soft timeout. It
   * runs here if the other thread would get another key.
   *
   * @param context carries the caller's context to that thread
   * @param sameScopes says on that thread whether it has the caller's scopes
   */
  <T extends @Nullable Object> T runElsewhere(
      Supplier<T> rest,
      UnaryOperator<Runnable> context,
      BooleanSupplier sameScopes,
      Function<Hit, T> expired);

  /** Returns the work's outcome, or after the soft timeout the expired value. The work goes on. */
  <T extends @Nullable Object> CompletableFuture<T> withinSoftTimeout(
      CompletableFuture<T> work, Function<Hit, T> expired);
}
