package dev.molt.internal.store;

/** The store could not do what was asked. */
public enum Unavailable implements Fetched, Acquired, Answer, Settled {
  /** It is down, slow, failing or not trusted yet. Only this may lead to a refused call. */
  OUTAGE,
  /**
   * It is healthy, but out of memory, moving the stripe's slot or yet to get the key's
   * invalidation.
   */
  DECLINED
}
