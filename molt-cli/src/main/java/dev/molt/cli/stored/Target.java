package dev.molt.cli.stored;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Redis;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.stream.Stream;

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

  int stripe() {
    return Stripes.of(String.join(",", scopes), text);
  }

  /** Returns the entry's address, for which all variants must have been given. */
  public Address address() {
    String scope = Stream.concat(scopes.stream(), variants.stream()).collect(joining(","));
    return new Address(
        stripe(), namespace.entry(cache, scope, text), List.of(namespace.generation(cache)), null);
  }

  Name variantsToken() {
    return namespace.variantsOf(cache, String.join(",", scopes), text);
  }

  /** Returns what evicts the key, in all its variants. */
  public Invalidation eviction() {
    return layout.hasVariants()
        ? Invalidation.drop(variantsToken(), Stripes.only(stripe()), namespace.generation(cache))
        : Invalidation.evict(address());
  }

  /** Says whether there is something to evict: an entry, or a load that is under way. */
  public boolean isIn(Redis redis) {
    return layout.hasVariants()
        ? redis.exists(variantsToken().in(stripe()))
        : Leases.isTaken(redis, address()) || redis.exists(address().entryKey());
  }
}
