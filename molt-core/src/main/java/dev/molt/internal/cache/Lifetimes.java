package dev.molt.internal.cache;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.PlainCache;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides how long one cache's values live (P7). */
public final class Lifetimes {
  /** As a TTL, this gives a plain key no expiry. */
  static final long LONGEST = micros(CacheSettings.LONGEST);

  /** Instances of the old library cannot evict Molt's entries, so those must expire soon. */
  private static final long LONGEST_MIGRATING = TimeUnit.SECONDS.toMicros(5);

  /**
   * An early refresh further than this many load times from the expiry has a chance below 1e-17.
   */
  private static final int HORIZON = 40;

  private final CacheSpec spec;
  private final CacheSettings settings;
  private final Scheduler scheduler;
  private final long refreshAfterMicros;

  /** Gives the TTL that an operator has set for a while. */
  private final Supplier<@Nullable Duration> overridden;

  Lifetimes(CacheSpec spec, Scheduler scheduler, Supplier<@Nullable Duration> overridden) {
    this.overridden = overridden;
    this.spec = spec;
    this.settings = spec.settings();
    this.scheduler = scheduler;
    refreshAfterMicros = micros(settings.refreshAfter());
  }

  public static long micros(@Nullable Duration duration) {
    return duration == null ? 0 : TimeUnit.MICROSECONDS.convert(duration);
  }

  /**
   * Returns the TTL in microseconds, given the caller's own. A value with none left is not stored.
   */
  long ttl(CacheKey key, @Nullable Object value, @Nullable Duration callers, boolean put) {
    Duration own =
        value == null || spec.hooks().ttlOf() == null
            ? null
            : spec.hooks().ttlOf().apply(key.user(), value);
    long ttl = micros(own != null ? own : callers != null ? callers : general(key, value));
    Duration forced = overridden.get();
    if (forced != null && ttl > 0) {
      // A value's own TTL may be when a token ends, so it is only cut.
      ttl = own == null ? micros(forced) : Math.min(ttl, micros(forced));
    }
    if (value == null) {
      ttl = settings.cacheAbsent() ? Math.min(ttl, micros(settings.absentTtl())) : 0;
    }
    ttl = Math.min(ttl, spec.isUnseenByOthers() ? LONGEST_MIGRATING : LONGEST);
    return put || ttl == LONGEST
        ? ttl
        : ttl - (long) (ttl * settings.jitter() * scheduler.random());
  }

  private Duration general(CacheKey key, @Nullable Object value) {
    PlainCache plain = spec.inPlace();
    return plain != null && spec.hooks().ttlFromPlain()
        ? Objects.requireNonNullElse(plain.ttl(key.user(), value), CacheSettings.LONGEST)
        : settings.ttl();
  }

  /** Returns how long an expired value is kept in case its loader fails. */
  long grace() {
    return micros(settings.staleIfError());
  }

  /** Returns for how long a value's entry is kept. */
  public long keptMicros(Payload payload) {
    return payload.expiresAt() - payload.loadedAt() + grace();
  }

  /** Says whether a value should be reloaded although it has not expired. */
  public boolean isDueForRefresh(Payload payload, long now) {
    long age = now - payload.loadedAt();
    if (refreshAfterMicros > 0 && age >= refreshAfterMicros) {
      return true;
    }
    long left = payload.expiresAt() - now;
    // XFetch with beta 1. Before half the TTL, a slow load would be refreshed all the time.
    return settings.earlyRefresh()
        && !payload.is(Payload.PUT)
        && age >= left
        && left < (long) HORIZON * payload.loadMicros()
        && -payload.loadMicros() * Math.log(1 - scheduler.random()) >= left;
  }
}
