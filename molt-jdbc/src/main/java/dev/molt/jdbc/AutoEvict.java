package dev.molt.jdbc;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Transaction;
import dev.molt.jdbc.internal.watch.Watch;
import dev.molt.jdbc.internal.watch.WatchedDataSource;
import java.sql.Connection;
import java.util.Locale;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Watches SQL, so that caches with {@code autoEvict(true)} need no evicts. What a loader reads
 * becomes its value's dependencies, and each commit invalidates what it has written. Writes that do
 * not pass through a watched data source are not seen.
 *
 * <pre>{@code
 * DataSource database = AutoEvict.start(molt).watch(pool);
 * MoltCache<Long, Product> products = molt.cache("products", Product.class, c -> c.autoEvict(true));
 * Product lamp = products.get(42L, id -> findProduct(database, id));
 * }</pre>
 */
public final class AutoEvict {
  /** The group of an application that names none. */
  public static final String DEFAULT_GROUP = "default";

  private final Watch watch;

  /** A stretch of one thread's work. */
  public interface Scope extends AutoCloseable {
    @Override
    void close();
  }

  private AutoEvict(String group) {
    if (group.isBlank()) {
      throw new IllegalArgumentException("The group of an AutoEvict needs a name.");
    }
    watch = new Watch(group.strip().toLowerCase(Locale.ROOT));
  }

  /** Starts it for a Molt, in the default group. */
  public static AutoEvict start(Molt molt) {
    return start(molt, DEFAULT_GROUP);
  }

  /**
   * Starts it for a Molt. Writes reach the caches of all services that have this group and this
   * Redis.
   */
  public static AutoEvict start(Molt molt, String group) {
    AutoEvict started = beforeMolt(group);
    started.attach(molt);
    started.allAttached();
    return started;
  }

  /**
   * Starts it for a framework that uses the database first. Until {@link #allAttached}, it keeps
   * the writes for each new Molt.
   */
  public static AutoEvict beforeMolt(String group) {
    return new AutoEvict(group);
  }

  /** Adds a Molt. */
  public void attach(Molt molt) {
    watch.attach(Adapters.engineOf(molt));
  }

  /** Stops keeping writes for Molts to come. */
  public void allAttached() {
    watch.allAttached();
  }

  /** Returns the data source to use from now on, for all reads and all writes. */
  public DataSource watch(DataSource target) {
    return new WatchedDataSource(target, watch);
  }

  /** Does the same for one connection, which has run no statement in its present transaction. */
  public Connection watch(Connection target) {
    return watch.wrap(target);
  }

  /**
   * Says that this thread does its own work, as for a request. Otherwise what it reads counts for
   * the loads that run meanwhile, because they may have handed that work to it.
   */
  public Scope ownWork() {
    return watch.beginApart()::run;
  }

  /**
   * Says that this thread has got rows from elsewhere, such as a second-level cache. What may hold
   * them is not stored.
   */
  public void noteUnseenRead() {
    watch.noteUnseenRead();
  }

  /**
   * Has it take part in a framework's transactions.
   *
   * @param transaction gives the thread's transaction, or auto-commit
   * @param outbox gives the outbox if the thread's transaction is to write to one
   */
  public void follow(Supplier<Transaction> transaction, Supplier<@Nullable Outbox> outbox) {
    watch.follow(transaction, outbox);
  }

  /** Returns what the caches depend on, what invalidates them, and what was not understood. */
  public Explanation explain() {
    return watch.statistics.explain();
  }
}
