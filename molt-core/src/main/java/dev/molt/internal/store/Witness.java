package dev.molt.internal.store;

/**
 * Sees what a remote store holds. It is called on the I/O thread in the order of Redis's replies
 * and pushes, which is why a read that races an invalidation cannot be kept.
 */
public interface Witness {

  /** Says whether reads should ask Redis to report later changes. */
  boolean wantsTracking();

  /** Reports a valid entry, with the tracking epoch that covers it or 0. */
  void saw(Address address, Fetched.Found found, long epoch);

  /** Reports that there is no valid entry. */
  void sawNone(Address address);
}
