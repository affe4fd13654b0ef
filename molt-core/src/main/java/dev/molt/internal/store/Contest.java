package dev.molt.internal.store;

/** What a put does if its key has changed since it took the lease. The scripts know the names. */
public enum Contest {
  /** It evicts, because its value may be the older one (P2). */
  FENCED,
  /** It follows a miss. It replaces a put that followed the same miss, and otherwise evicts. */
  AFTER_MISS,
  /** It has no source to fall back on, so it stores. */
  LAST_WINS
}
