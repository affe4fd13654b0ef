package dev.molt.adapter;

/** What is known of where a cache's values come from. A later constant overrules an earlier one. */
public enum Source {
  /** Only bare calls have used the cache, so it may be a cache or a store. */
  UNKNOWN,
  /** A method or a loader can load a value again. */
  LOADER,
  /** Some methods have a loader, and others use the cache as a store. */
  PARTLY,
  /** The cache is a store: what it loses is lost. */
  NONE,
  /** It is a store whose methods ask for tags or TTLs that only Molt can give. */
  NONE_BUT_NEEDS_MOLT;

  /** Says whether the cache is a store. */
  public boolean isNone() {
    return compareTo(NONE) >= 0;
  }
}
