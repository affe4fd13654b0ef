package dev.molt.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * Sees what a remote store holds. It is told on the I/O thread in the order of Redis's replies and
 * reports, which is why a read that races an invalidation cannot be kept.
 */
public interface Witness {
  /** The windows of the connections that report changes to an entry and to its plain key. */
  record Tracked(Window entry, Window plain) {}

  /** Says whether a read should ask Redis to report later changes. Any thread may ask. */
  boolean wantsTracking(Address address);

  /** Reports a valid entry. */
  void saw(Address address, Fetched.Found found, @Nullable Tracked tracked);

  /** Reports that there is no valid entry. */
  void sawNone(Address address);

  /** Reports that a client without Molt writes the plain keys. */
  void sawOtherClient();
}
