package dev.molt;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Engine;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.write.DefaultTransaction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way into {@link dev.molt.adapter}, for a framework that runs cached methods or transactions
 * itself. Times are those of {@link System#nanoTime}.
 *
 * <pre>{@code
 * CacheEngine engine = Adapters.engineOf(products);
 * Change evict = engine.eviction(engine.key(42L, Map.of(), List.of()));
 * Adapters.currentTransaction().submit(List.of(evict)).answered().join();
 * }</pre>
 */
public final class Adapters {
  private Adapters() {}

  /** Does what {@link Molt#builder} does, without allowing the classes of the caller's package. */
  public static MoltBuilder builder(String service) {
    return new MoltBuilder(service, "");
  }

  /** Returns the engine behind a Molt that {@link MoltBuilder} has built. */
  public static Engine engineOf(Molt molt) {
    return ((DefaultMolt) molt).engine();
  }

  /** Returns the engine behind one of its caches. */
  public static CacheEngine engineOf(MoltCache<?, ?> cache) {
    return ((DefaultMoltCache<?, ?>) cache).engine();
  }

  /** Begins a transaction that may see the source as it was at the given time. */
  public static Transaction begin(boolean readOnly, long snapshotNanos) {
    return new DefaultTransaction(
        readOnly ? DefaultTransaction.Kind.READ_ONLY : DefaultTransaction.Kind.READ_WRITE,
        snapshotNanos);
  }

  /**
   * Returns auto-commit.
   *
   * @param snapshotNanos the caller may see the source as it was then; null if it sees it as it is
   * @param connected whether the caller holds a connection of the source, and so must not wait
   */
  public static Transaction autoCommit(@Nullable Long snapshotNanos, boolean connected) {
    return new DefaultTransaction(
        connected ? DefaultTransaction.Kind.CONNECTED : DefaultTransaction.Kind.AUTO_COMMIT,
        snapshotNanos);
  }

  /** Returns the transaction of this thread's {@link UnitOfWork}, or else auto-commit. */
  public static Transaction currentTransaction() {
    return UnitOfWork.onThisThread();
  }

  /** Returns a new call, which is nested in another. */
  public static SourceCall call(Transaction transaction, SourceCall around) {
    return new RunningCall((DefaultTransaction) transaction, (RunningCall) around);
  }

  /** Returns the innermost call that is running on this thread, or one that stands for none. */
  public static SourceCall currentCall() {
    return RunningCall.onThisThread();
  }

  /** Runs code whose cached reads on this thread all go to the source, and store nothing. */
  public static <T extends @Nullable Object> T bypass(Supplier<T> code) {
    return RunningCall.bypass(code);
  }
}
