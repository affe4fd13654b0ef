package dev.molt.spring.internal.cache;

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
  /** It is a store whose methods have Molt's own annotations, so only Molt can run it. */
  NONE_WITH_ANNOTATIONS;

  public boolean isNone() {
    return compareTo(NONE) >= 0;
  }
}
