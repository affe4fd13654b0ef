package dev.molt.internal.depend;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.store.Address;

/**
 * Finds the keys whose entries keep being outdated before their first hit, so that storing them
 * only costs time. It goes by this instance's own reads.
 */
public final class Futility {
  private static final int MOST_KEYS = 10_000;
  private static final int CHANCES = 3;

  /** One load in so many is stored all the same, to see whether the writes have stopped. */
  private static final int PROBE = 16;

  private final Cache<String, Integer> loadsSinceHit =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_KEYS).build();

  public void hit(Address address) {
    if (loadsSinceHit.getIfPresent(address.entryKey()) != null) {
      loadsSinceHit.invalidate(address.entryKey());
    }
  }

  /** Takes a load that an outdated entry has caused, and says whether to leave its value out. */
  public boolean skips(Address address) {
    int loads = loadsSinceHit.asMap().merge(address.entryKey(), 1, Integer::sum);
    return loads > CHANCES && loads % PROBE != 0;
  }
}
