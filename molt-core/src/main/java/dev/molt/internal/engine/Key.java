package dev.molt.internal.engine;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's key with its scopes and tags resolved. Keys of the same entry are equal. */
public final class Key {
  private final Object user;
  private final @Nullable Address address;
  private final @Nullable Name variants;
  private final @Nullable String missingVariant;
  private final @Nullable String legacy;

  Key(
      Object user,
      @Nullable Address address,
      @Nullable Name variants,
      @Nullable String missingVariant,
      @Nullable String legacy) {
    this.user = user;
    this.address = address;
    this.variants = variants;
    this.missingVariant = missingVariant;
    this.legacy = legacy;
  }

  public Object user() {
    return user;
  }

  /** Says whether the key has a stable text. Calls with any other key go past the cache. */
  public boolean isCacheable() {
    return address != null;
  }

  /** Returns the address of a cacheable key. */
  public Address address() {
    return Objects.requireNonNull(address);
  }

  boolean hasVariants() {
    return variants != null;
  }

  /** Returns a variant that was not given, which an evict can do without and a read cannot. */
  @Nullable String missingVariant() {
    return missingVariant;
  }

  /** Returns what evicts this key: in all its variants, and under its old name in a migration. */
  public List<Invalidation> eviction() {
    if (address == null) {
      return List.of();
    }
    Invalidation own =
        variants == null
            ? Invalidation.evict(address)
            : Invalidation.drop(variants, Stripes.only(address.stripe()), address.generation());
    return legacy == null
        ? List.of(own)
        : List.of(own, Invalidation.foreign(legacy, address.generation()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Key key
            && address != null
            && key.address != null
            && address.entryKey().equals(key.address.entryKey()));
  }

  @Override
  public int hashCode() {
    return address == null ? System.identityHashCode(this) : address.entryKey().hashCode();
  }
}
