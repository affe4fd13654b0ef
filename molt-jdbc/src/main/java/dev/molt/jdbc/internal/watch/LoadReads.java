package dev.molt.jdbc.internal.watch;

import dev.molt.adapter.Needs;
import dev.molt.adapter.Watcher;
import dev.molt.jdbc.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one load has read, or may have: its own statements, what its session read before, and what
 * other threads read meanwhile, since it may have handed work to them.
 */
final class LoadReads implements Watcher.Reading {
  /** A load with more statements depends on every write. */
  private static final int MOST = 2_000;

  final Watch watch;
  private final Watcher.Session session;
  private final long viewNanos;
  private final long startNanos = System.nanoTime();
  private final long number;
  private final Caller caller;
  private final long changes;

  /** Why only a transaction that is still writing may use the value again. */
  private @Nullable String unshared;

  private final List<Execution> reads = new ArrayList<>(2);
  private boolean ranSql;
  private @Nullable String wide;
  private @Nullable String refused;

  LoadReads(Watch watch, Caller caller, long viewNanos, Watcher.Session session) {
    this.watch = watch;
    this.viewNanos = viewNanos;
    this.session = session;
    number = watch.strays.nextLoad();
    this.caller = caller;
    changes = caller.changes;
    if (session == Watcher.Session.CHANGED) {
      refused = "its session held changes that were not flushed";
    } else if (session != Watcher.Session.EMPTY && caller.hasBlindSpotSince(viewNanos)) {
      unshared = "its session had written, or had used a second-level cache";
    }
    if (session != Watcher.Session.EMPTY && !caller.reads.since(viewNanos, reads)) {
      wide = "its session had run too many statements";
    }
  }

  synchronized void add(Execution read) {
    ranSql = true;
    if (reads.size() < MOST) {
      reads.add(read);
    } else {
      wide = "it ran too many statements";
    }
  }

  synchronized boolean hasReads() {
    return !reads.isEmpty();
  }

  /** Makes the value depend on every write. */
  synchronized void widen(String why) {
    wide = why;
  }

  synchronized void refuse(String why) {
    refused = why;
  }

  @Override
  public synchronized void tell(Needs needs, boolean usedCaches) {
    Set<Execution> own = new HashSet<>(reads);
    Set<Execution> all = new HashSet<>(own);
    String everyWrite =
        watch.strays.reads.since(startNanos, all)
            ? wide
            : "other threads ran too many statements meanwhile";
    boolean showedNothing = !ranSql && !usedCaches;
    if (watch.strays.poolUsedCacheSince(number)
        || (showedNothing && watch.strays.usedCacheSince(number))) {
      everyWrite = "another thread may have read a cache for it";
    } else if (showedNothing && session == Watcher.Session.UNKNOWN) {
      everyWrite = "it ran no SQL that Molt saw";
    }
    Set<String> labels = new HashSet<>();
    Map<String, Long> facts = new HashMap<>();
    Map<Shape, Long> shapes = new HashMap<>(2);
    String refusal = refused;
    for (Execution read : all) {
      // A transaction that another thread began before this load is not working for it.
      long since = own.contains(read) ? earlier(viewNanos, read.viewNanos) : viewNanos;
      shapes.merge(read.shape, since, LoadReads::earlier);
      if (read.dirty && own.contains(read)) {
        unshared = "it read changes that were not committed";
      }
      if (read.sql.plan.readsAnyTable()) {
        everyWrite = "a statement was not understood";
      } else {
        Sql.Reads found = read.reads();
        labels.addAll(found.labels);
        found.facts.forEach(fact -> facts.merge(fact, since, LoadReads::earlier));
        if (found.unlessFound != null && read.rows < found.unlessFound.rows()) {
          facts.merge(found.unlessFound.fact(), since, LoadReads::earlier);
        }
      }
    }
    for (var used : shapes.entrySet()) {
      long id = used.getKey().idIn(needs.facts());
      if (id == 0) {
        refusal = "the catalogue had changed, or Redis had not confirmed it";
      } else {
        needs.add(used.getKey().database.fact, used.getValue(), id);
        used.getKey().check(needs.facts(), id);
      }
    }
    if (refusal == null && unshared != null && everyWrite == null && isStillWriting()) {
      facts.forEach((fact, since) -> needs.add(fact, since, 0));
      needs.keepPrivate(this::isStillWriting);
      watch.statistics.refused(needs.cache(), unshared);
    } else if (refusal != null || unshared != null) {
      needs.refuse();
      watch.statistics.refused(needs.cache(), Objects.requireNonNullElse(refusal, unshared));
    } else if (everyWrite != null) {
      needs.addAll(viewNanos);
      watch.statistics.loadedWide(needs.cache(), everyWrite);
    } else {
      facts.forEach((fact, since) -> needs.add(fact, since, 0));
      watch.statistics.loaded(needs.cache(), labels, facts.keySet());
    }
  }

  /** Says whether the loader's thread is calling, and has the same uncommitted writes as then. */
  private boolean isStillWriting() {
    return caller.equals(watch.caller())
        && caller.changes == changes
        && caller.uncommitted() != null;
  }

  private static long earlier(long a, long b) {
    return a - b < 0 ? a : b;
  }
}
