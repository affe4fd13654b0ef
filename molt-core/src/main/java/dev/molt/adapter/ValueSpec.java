package dev.molt.adapter;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a caller says of the values that it reads or puts.
 *
 * @param type a stored value of another type is a miss
 * @param ttl replaces the cache's TTL
 * @param sourceless whether the values cannot be loaded again, so that the last put wins
 * @param tags gives the tags of a user's key and its new value
 */
public record ValueSpec(
    Type type,
    @Nullable Duration ttl,
    boolean sourceless,
    @Nullable BiFunction<Object, @Nullable Object, Collection<String>> tags) {
  /** Describes values that have no tags of their own. */
  public ValueSpec(Type type, @Nullable Duration ttl, boolean sourceless) {
    this(type, ttl, sourceless, null);
  }
}
