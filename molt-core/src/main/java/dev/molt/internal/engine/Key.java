package dev.molt.internal.engine;

import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's key with its scopes and tags resolved. Keys that get the same answer are equal. */
public final class Key {
  /**
   * How a key is evicted where unlinking its entry is not all.
   *
   * @param byToken whether that also reaches entries which a put cannot know, such as variants
   */
  record Eviction(List<Invalidation> invalidations, boolean byToken) {}

  private final Object user;
  private final @Nullable Address address;
  private final long fingerprint;
  private final @Nullable Eviction eviction;
  private final @Nullable String missingVariant;

  Key(
      Object user,
      @Nullable Address address,
      long fingerprint,
      @Nullable Eviction eviction,
      @Nullable String missingVariant) {
    this.user = user;
    this.address = address;
    this.fingerprint = fingerprint;
    this.eviction = eviction;
    this.missingVariant = missingVariant;
  }

  static Key uncacheable(Object user) {
    return new Key(user, null, 0, null, null);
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

  /** Tells this key from others with the same address. It is 0 if the address says all. */
  long fingerprint() {
    return fingerprint;
  }

  /** Says whether a put can store. If not, it evicts. */
  boolean takesPuts() {
    return address != null && (eviction == null || !eviction.byToken);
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
    return eviction == null ? List.of(Invalidation.evict(address)) : eviction.invalidations;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Key key
            && address != null
            && key.address != null
            && fingerprint == key.fingerprint
            && address.entryKey().equals(key.address.entryKey()));
  }

  @Override
  public int hashCode() {
    return address == null ? System.identityHashCode(this) : address.entryKey().hashCode();
  }
}
