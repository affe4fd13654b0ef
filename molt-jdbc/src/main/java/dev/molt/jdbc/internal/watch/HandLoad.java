package dev.molt.jdbc.internal.watch;

import dev.molt.adapter.Needs;
import dev.molt.adapter.Watcher;
import java.util.ArrayList;
import java.util.List;

/** A load that code does by hand: a get that misses, some SQL, and a put on the same thread. */
final class HandLoad implements Watcher.AfterMiss {
  private final LoadReads load;
  private final Caller caller;
  private final long cachedReads;
  private final long missedAt = System.nanoTime();

  HandLoad(LoadReads load, Caller caller) {
    this.load = load;
    this.caller = caller;
    cachedReads = caller.cachedReads;
  }

  @Override
  public boolean wasLoad() {
    List<Execution> reads = new ArrayList<>();
    caller.reads.since(missedAt, reads);
    return (!reads.isEmpty() || load.hasReads() || caller.readUnseen.isSince(missedAt))
        && !caller.wrote.isSince(missedAt);
  }

  @Override
  public void tell(Needs needs, boolean usedCaches) {
    List<Execution> reads = new ArrayList<>();
    if (!caller.reads.since(missedAt, reads)) {
      load.widen("it ran too many statements");
    }
    if (caller.cachedReads != cachedReads) {
      load.widen("it read a cache between a miss and a put");
    }
    if (caller.readUnseen.isSince(missedAt)) {
      load.refuse("Molt could not see what it read between a miss and a put");
    }
    reads.forEach(load::add);
    load.tell(needs, usedCaches);
  }
}
