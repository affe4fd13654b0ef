package dev.molt.internal.cache;

import static java.util.Objects.requireNonNullElse;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Witness;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a key's entry lies in the compact layout, and which tokens it depends on. The command uses
 * it too, so it looks where applications write.
 *
 * @param cache the escaped name
 * @param scopes the escaped {@code name=value} pairs of the scopes
 * @param variants those of the variants that were given, or null if the cache has no variants
 * @param text the key as it stands in Redis
 */
public record CompactEntry(
    Namespace namespace,
    String cache,
    List<String> scopes,
    @Nullable List<String> variants,
    String text) {

  /** Variants do not pick the stripe, so that one token reaches them all. */
  public int stripe() {
    return Stripes.of(partition(), text);
  }

  private String partition() {
    return String.join(",", scopes);
  }

  /** Returns the token that all variants of the key depend on, or all spellings of another text. */
  public Name tokenOf(String keyText) {
    return namespace.variantsOf(cache, partition(), keyText);
  }

  /** Returns the tokens that start the stamp. Tags follow, and the token of all tags ends it. */
  public List<Name> ownTokens() {
    List<Name> tokens = new ArrayList<>(List.of(namespace.generation(cache)));
    for (String scope : scopes) {
      tokens.add(namespace.scopeIn(cache, scope));
      tokens.add(namespace.scope(scope));
    }
    if (variants != null) {
      tokens.add(tokenOf(text));
    }
    return tokens;
  }

  /** Returns the address, given the tokens that follow the entry's own. */
  public Address address(List<Name> moreTokens, @Nullable Witness witness) {
    List<Name> tokens = ownTokens();
    tokens.addAll(moreTokens);
    List<String> pairs = new ArrayList<>(scopes);
    pairs.addAll(requireNonNullElse(variants, List.of()));
    return new Address(
        stripe(), namespace.entry(cache, String.join(",", pairs), text), tokens, witness);
  }

  /** Returns what evicts the key, in all its variants. */
  public Invalidation eviction(Address address) {
    return variants == null
        ? Invalidation.evict(address)
        : Invalidation.drop(tokenOf(text), Stripes.only(address.stripe()), address.generation());
  }
}
