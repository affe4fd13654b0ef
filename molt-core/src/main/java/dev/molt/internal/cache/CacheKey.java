package dev.molt.internal.cache;

import dev.molt.adapter.Key;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A user's key with its scopes and tags resolved. Keys that get the same answer are equal. */
public final class CacheKey implements Key {
  /**
   * How a key is evicted where unlinking its entry is not all.
   *
   * @param byToken whether that also reaches entries which a put cannot know, such as variants
   * @param missingVariant a variant that was not given, which an evict can do without
   */
  public record Eviction(
      List<Invalidation> invalidations, boolean byToken, @Nullable String missingVariant) {}

  private final Object user;
  private final @Nullable Address address;
  private final long fingerprint;
  private final @Nullable Eviction eviction;
  private final boolean reusable;
  private @Nullable Object nearCopy;

  /** Takes no address for a key that has no stable text. Calls with it go past the cache. */
  public CacheKey(
      Object user, @Nullable Address address, long fingerprint, @Nullable Eviction eviction) {
    this(user, address, fingerprint, eviction, false);
  }

  private CacheKey(
      Object user,
      @Nullable Address address,
      long fingerprint,
      @Nullable Eviction eviction,
      boolean reusable) {
    this.reusable = reusable;
    this.user = user;
    this.address = address;
    this.fingerprint = fingerprint;
    this.eviction = eviction;
  }

  /** Returns a key with no scope, variant or tag, given what stood for the user's key. */
  @SuppressWarnings("ReferenceEquality") // The user's equals may be slow, or run SQL.
  static CacheKey simple(Object user, Address address, long fingerprint, Object identity) {
    return new CacheKey(user, address, fingerprint, null, identity == user && isImmutable(user));
  }

  /** Other keys may change, or be equal and yet stand for different values. */
  static boolean isImmutable(Object user) {
    return user instanceof Long
        || user instanceof String
        || user instanceof Integer
        || user instanceof UUID
        || user instanceof Enum;
  }

  @Override
  public Object user() {
    return user;
  }

  @Override
  public boolean isSameEntry(Key other) {
    return address != null
        && equals(other)
        && address.tokens().equals(((CacheKey) other).address().tokens());
  }

  /** Returns what a near copy keeps of this key: the copy's own address, and no large object. */
  public CacheKey of(Object copy, Address same) {
    CacheKey kept = new CacheKey(reusable ? user : "", same, fingerprint, null, reusable);
    kept.nearCopy = copy;
    return kept;
  }

  /** Returns the copy that this key was remembered for, which spares a hit its search. */
  public @Nullable Object nearCopy() {
    return nearCopy;
  }

  public boolean isCacheable() {
    return address != null;
  }

  /** Returns the address of a cacheable key. */
  public Address address() {
    return Objects.requireNonNull(address);
  }

  /** Tells this key from others with the same address. It is 0 if the address says all. */
  public long fingerprint() {
    return fingerprint;
  }

  /** Says whether it follows from the user's key alone, with no scope, variant or tag. */
  boolean isReusable() {
    return reusable;
  }

  /** Says whether a put can store. If not, it evicts. */
  public boolean takesPuts() {
    return address != null && (eviction == null || !eviction.byToken);
  }

  /** Returns a variant that a read needs and that was not given. */
  public @Nullable String missingVariant() {
    return eviction == null ? null : eviction.missingVariant;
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
        || (other instanceof CacheKey key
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
