package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.internal.redis.LeaseReplies;
import dev.molt.internal.store.Address;

/** Tells the lease of a load from the spent one that a put leaves behind. */
public final class Leases {

  private Leases() {}

  /** Says whether a load is under way, or ended without storing a value. */
  public static boolean isTaken(Redis redis, Address address) {
    return redis.get(address.leaseKey()).filter(LeaseReplies::isTaken).isPresent();
  }
}
