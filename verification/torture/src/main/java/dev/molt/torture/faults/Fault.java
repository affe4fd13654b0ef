package dev.molt.torture.faults;

import java.util.Locale;

/** Something that goes wrong for a while. */
public enum Fault {
  KILL_APPLICATION,
  PAUSE_APPLICATION,
  DROP_CONNECTIONS,
  /**
   * One reply in twenty, and every other report of a change, stalls a connection for up to 40 ms.
   */
  DELAY_CONNECTIONS,
  /** One process gets nothing more on its connections, which stay open. */
  SILENCE_CONNECTIONS,
  /** Too briefly for a failover. */
  FREEZE_REDIS,
  /** {@code maxmemory} makes Redis evict random keys. */
  EVICTION,
  /** Redis is full and may evict nothing. */
  OUT_OF_MEMORY,
  FLUSH,
  /** Redis answers reads but takes no writes. */
  REFUSE_WRITES,
  /** Redis is killed and comes back empty. */
  KILL_REDIS,
  /** Redis is killed and comes back with what it held a second before. */
  RESTART_FROM_OLD_FILE,
  PLANNED_FAILOVER,
  /** The primary is killed, and its successor has missed the last writes. */
  LOSSY_FAILOVER,
  /** The primary is frozen until it has a successor, and then wakes up. */
  FROZEN_FAILOVER,
  /** Slots move between primaries, a few keys at a time. */
  RESHARDING;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
