package dev.molt.cli.stored;

import dev.molt.cli.redis.Redis;
import dev.molt.internal.cache.CompactEntry;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.List;

/**
 * One place where a typed key may be stored.
 *
 * @param scopes the escaped {@code name=value} pairs of the scopes
 * @param variants those of the variants that were given
 * @param text the key as it stands in Redis
 */
public record Target(
    Namespace namespace,
    String cache,
    Layout layout,
    List<String> scopes,
    List<String> variants,
    String text) {

  CompactEntry entry() {
    return new CompactEntry(namespace, cache, scopes, layout.hasVariants() ? variants : null, text);
  }

  /** Returns the entry's address, for which all variants must have been given. */
  public Address address() {
    return entry().address(List.of(), null);
  }

  /** Returns what evicts the key, in all its variants. */
  public Invalidation eviction() {
    return entry().eviction(address());
  }

  /** Says whether there is something to evict: an entry, or a load that is under way. */
  public boolean isIn(Redis redis) {
    return layout.hasVariants()
        ? redis.exists(entry().tokenOf(text).in(entry().stripe()))
        : Leases.isTaken(redis, address()) || redis.exists(address().entryKey());
  }
}
