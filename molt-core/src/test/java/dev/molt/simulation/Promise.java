package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;

import dev.molt.internal.store.Futures;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.SourceOverloadedException;

/** What one read of a row is owed, fixed at the moment that it starts. */
final class Promise {
  private final Timeline time;
  private final Source source;
  private final Instance instance;
  private final CacheSettings settings;
  private final int key;
  private final long start;
  private final int floor;
  private final int ownFloor;

  private final long outageCopies;
  private final long paused;

  Promise(Timeline time, Source source, Instance instance, int key) {
    this.time = time;
    this.source = source;
    this.instance = instance;
    this.key = key;
    settings = instance.settings();
    start = time.now();
    floor = source.rowFloor[key];
    ownFloor = instance.ownFloor[key];
    outageCopies = settings.outageCopy() == null ? 0 : count(CacheEvent.OUTAGE_COPY);
    paused = instance.threads.pausedInAll();
  }

  private long count(CacheEvent event) {
    return instance.stats().count(event);
  }

  /** Checks a value that the caller did not load itself. */
  void checkHit(Row row) {
    require(row.key() == key, "P6", row + " is not key " + key);
    require(!row.secret(), "P2", row + " was rolled back or vetoed");
    boolean copy = settings.outageCopy() != null && count(CacheEvent.OUTAGE_COPY) > outageCopies;

    if (!wasLoadedBehindTheSource(row)) {
      require(row.version() >= ownFloor, "P2", row + " after its own write of " + ownFloor);
      require(
          row.version() >= floor || copy, "P2", row + " after the acknowledged write of " + floor);
    }
    long life = settings.ttl().plus(settings.sourceLag()).toNanos();
    life += copy ? settings.outageCopy().toNanos() : 0;
    require(start - source.lastGood(row) < life + MILLI, "P7", row + " is older than its TTL");
  }

  /** With no lease, callers share a load, which sees what the lagging source shows to any. */
  private boolean wasLoadedBehindTheSource(Row row) {
    return !settings.sourceLag().isZero()
        && instance.stats().count(CacheEvent.DEGRADED_LOAD) > 0
        && row.version() >= source.asOf(key, start - settings.sourceLag().toNanos()).version();
  }

  /** A call may wait for a holder, then for a load that it shares, and then for a permit. */
  void checkWait() {
    long waited = time.now() - start - (instance.threads.pausedInAll() - paused);
    long limit = 3 * settings.maxWait().toNanos() + SECOND;
    require(waited < limit, "P4", "a wait of " + waited / MILLI + " ms");
  }

  void checkRefusal(Throwable failure) {
    if (!(Futures.causeOf(failure) instanceof SourceOverloadedException)) {
      throw new AssertionError("P5: " + instance.name + " got an exception", failure);
    }
    boolean healthy = instance.store.hasBeenHealthy() && instance.threads.pausedInAll() == 0;
    require(!healthy, "P5", "a refusal though the store was healthy");
  }

  private void require(boolean kept, String promise, String what) {
    if (!kept) {
      throw new AssertionError(promise + ": " + instance.name + " got " + what);
    }
  }
}
