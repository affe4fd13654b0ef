package dev.molt.internal.cache;

import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.guard.LoadLimit;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Codec;
import dev.molt.spi.Layout;
import dev.molt.spi.PlainCache;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that defines one cache.
 *
 * @param type the declared type of its values
 * @param encryption null unless the cache encrypts
 * @param migrating whether instances of the plain cache still run
 * @param limit null unless {@code max-loads} is set
 */
public record CacheSpec(
    CacheSettings settings,
    Namespace namespace,
    Type type,
    Codec codec,
    AllowedClasses allowed,
    @Nullable Encryption encryption,
    @Nullable LoadLimit limit,
    LoadLimit degradedLimit,
    boolean migrating,
    Hooks hooks) {

  /** Stands for {@code near.max-size} where that is not set. */
  public static final long ANY_NUMBER = Long.MAX_VALUE;

  /** The bytes of the copies that are bounded by their number, unless they are set too. */
  public static final long COUNTED_BYTES = 64 << 20;

  /** The user's functions. */
  public record Hooks(
      @Nullable Function<Object, ? extends @Nullable Object> loader,
      @Nullable Function<Set<Object>, ? extends Map<?, ?>> bulkLoader,
      @Nullable Function<Object, ? extends @Nullable Object> fallback,
      @Nullable BiFunction<Object, Object, @Nullable Duration> ttlOf,
      @Nullable Function<Object, ? extends Collection<String>> tags,
      @Nullable Function<Object, ?> keyOf,
      @Nullable Function<Object, @Nullable String> legacyKey,
      @Nullable PlainCache plain,
      boolean ttlFromPlain) {}

  /** Returns the plain cache whose keys and bytes this cache uses, or null if it is compact. */
  public @Nullable PlainCache inPlace() {
    return settings.layout() == Layout.IN_PLACE ? hooks.plain : null;
  }

  /** Says whether instances run beside this one that cannot invalidate its entries. */
  public boolean isUnseenByOthers() {
    return hooks.legacyKey != null || (migrating && hooks.plain != null && inPlace() == null);
  }

  /** Says whether a key still accepts values of the previous version. */
  boolean awaitsRollout(CacheKey key) {
    return key.address().stripe() >= settings.versionRollout() * Stripes.COUNT;
  }
}
