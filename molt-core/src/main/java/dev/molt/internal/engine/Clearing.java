package dev.molt.internal.engine;

import dev.molt.internal.store.Invalidation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One clear, resolved on the caller's thread.
 *
 * @param pattern plain keys that no token stands for, which their own cache must delete
 */
@SuppressWarnings("ArrayRecordComponent") // Only passed on to the plain cache.
public record Clearing(List<Invalidation> invalidations, byte @Nullable [] pattern) {}
