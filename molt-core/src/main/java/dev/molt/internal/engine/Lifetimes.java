package dev.molt.internal.engine;

import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.PlainCache;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides how long one cache's values live (P7). */
final class Lifetimes {
  /** As a TTL, this gives a plain key no expiry. */
  static final long LONGEST = micros(CacheSpec.LONGEST);

  /** Instances of the old library cannot evict Molt's entries, so those must expire soon. */
  private static final long LONGEST_MIGRATING = TimeUnit.SECONDS.toMicros(5);

  private final CacheSpec spec;
  private final CacheSettings settings;
  private final Scheduler scheduler;

  Lifetimes(CacheSpec spec, Scheduler scheduler) {
    this.spec = spec;
    this.settings = spec.settings();
    this.scheduler = scheduler;
  }

  static long micros(@Nullable Duration duration) {
    return duration == null ? 0 : TimeUnit.MICROSECONDS.convert(duration);
  }

  /** Returns the TTL in microseconds. A value with none left is not stored. */
  long ttl(Key key, @Nullable Object value, Caller caller, boolean put) {
    Duration own =
        value == null || spec.hooks().ttlOf() == null
            ? null
            : spec.hooks().ttlOf().apply(key.user(), value);
    long ttl =
        micros(own != null ? own : caller.ttl() != null ? caller.ttl() : general(key, value));
    if (value == null) {
      ttl = settings.cacheAbsent() ? Math.min(ttl, micros(settings.absentTtl())) : 0;
    }
    ttl = Math.min(ttl, spec.isUnseenByOthers() ? LONGEST_MIGRATING : LONGEST);
    return put || ttl == LONGEST
        ? ttl
        : ttl - (long) (ttl * settings.jitter() * scheduler.random());
  }

  private Duration general(Key key, @Nullable Object value) {
    PlainCache plain = spec.inPlace();
    return plain != null && spec.hooks().ttlFromPlain()
        ? Objects.requireNonNullElse(plain.ttl(key.user(), value), CacheSpec.LONGEST)
        : settings.ttl();
  }

  /** Returns how long an expired value is kept in case its loader fails. */
  long grace() {
    return micros(settings.staleIfError());
  }
}
