package dev.molt.adapter;

import java.lang.reflect.Type;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a caller says of the values that it reads or puts.
 *
 * @param type a stored value of another type is a miss
 * @param ttl replaces the cache's TTL
 * @param sourceless whether the values cannot be loaded again, so that the last put wins
 */
public record ValueSpec(Type type, @Nullable Duration ttl, boolean sourceless) {}
