package dev.molt.jdbc.internal.watch;

import dev.molt.jdbc.internal.sql.Catalogue;
import dev.molt.jdbc.internal.sql.CatalogueReader;
import dev.molt.jdbc.internal.sql.Dialect;
import dev.molt.jdbc.internal.sql.Plan;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One database, and when to read its catalogue again. That is done on the application's own
 * connection, because a pool may have no second one and a routing data source may give another.
 */
final class Database {
  private static final Logger log = LoggerFactory.getLogger(Database.class);
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long PATIENCE_SECONDS = 5;

  /** After a burst of this length, reading takes no more than one part in so many of the time. */
  private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final int SHARE = 20;
  private static final int DISAGREEMENTS_OF_A_MIGRATION = 10;

  /** The fact whose id says which catalogue is in force. */
  final String fact;

  private final Dialect dialect;
  private final Watch watch;
  private final ReentrantLock reading = new ReentrantLock();
  private final AtomicInteger disagreements = new AtomicInteger();
  private volatile Shape shape;
  private volatile long refreshAt = System.nanoTime();
  private volatile long notBefore = refreshAt - BURST_NANOS;
  private volatile boolean wasRead;
  private boolean warned;

  Database(String url, Dialect dialect, Watch watch) {
    // A driver may begin a transaction if it is asked for the name. A URL may hold a password.
    String name = url.replaceFirst("(?s)[?;].*", "").replaceFirst(".*[/:]", "");
    fact = "~schema/" + Integer.toHexString(name.hashCode());
    this.dialect = dialect;
    this.watch = watch;
    shape = new Shape(this, Catalogue.empty(dialect), refreshAt);
    shape.outdate();
  }

  Shape shape() {
    return shape;
  }

  /**
   * Says whether a statement should read the catalogue first. One with no table may ask about the
   * last.
   */
  boolean wantsReadBefore(Plan plan, long nowNanos) {
    return plan.startsWithRows()
        && (plan.isRead() || plan.isWrite() || !wasRead)
        && (shape.isOutdated() || nowNanos - refreshAt > 0)
        && nowNanos - notBefore >= 0;
  }

  /**
   * Takes a connection that is in no transaction yet. Without a catalogue, a caller waits for
   * another's read.
   */
  void read(Connection connection) {
    Shape seen = shape;
    try {
      if (reading.tryLock(seen.isOutdated() ? PATIENCE_SECONDS : 0, TimeUnit.SECONDS)) {
        try {
          if (shape.equals(seen) && System.nanoTime() - notBefore >= 0) {
            replace(seen, connection);
          }
        } finally {
          reading.unlock();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void replace(Shape last, Connection connection) {
    long start = System.nanoTime();
    Catalogue found = guarded(connection);
    long took = System.nanoTime() - start;
    refreshAt = start + Math.max(REFRESH_NANOS, 10 * SHARE * took);
    notBefore =
        (found == null ? start + BURST_NANOS : Math.max(notBefore - start, -BURST_NANOS) + start)
            + SHARE * took;
    if (found == null || (found.equals(last.catalogue) && !last.isOutdated())) {
      return;
    }
    boolean changed = wasRead && !found.equals(last.catalogue);
    last.outdate();
    if (changed) {
      // A statement may have called a new routine, and been taken for a read.
      watch.invalidateAll();
    }
    shape = new Shape(this, found, start);
    wasRead = true;
  }

  /** In PostgreSQL a failed query would end the application's transaction. */
  private @Nullable Catalogue guarded(Connection connection) {
    try {
      Savepoint before =
          dialect == Dialect.POSTGRESQL && !connection.getAutoCommit()
              ? connection.setSavepoint()
              : null;
      try {
        return CatalogueReader.read(connection, dialect, watch.catalogues);
      } finally {
        if (before != null) {
          connection.rollback(before);
          connection.releaseSavepoint(before);
        }
      }
    } catch (SQLException e) {
      if (!warned) {
        log.warn(
            "Molt cannot read the database's catalogue (SQL state {}). Until it can, caches with auto-evict store nothing from this database, and each write invalidates them all.",
            e.getSQLState());
      }
      warned = true;
      return null;
    }
  }

  void noteDisagreement() {
    if (disagreements.incrementAndGet() == DISAGREEMENTS_OF_A_MIGRATION) {
      log.warn(
          "Another instance keeps seeing a different catalogue under this database's name, so caches with auto-evict hardly hit. If it has another database, give each its own molt.sql.group. If not, give both users the same privileges.");
    }
  }
}
