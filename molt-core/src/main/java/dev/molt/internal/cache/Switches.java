package dev.molt.internal.cache;

import dev.molt.adapter.CacheOverride;
import dev.molt.spi.CacheSettings;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a cache that can change while it runs.
 *
 * @param ttl null unless it is overridden
 */
public record Switches(boolean enabled, @Nullable Duration ttl, double audit) {
  /** Those of a cache that nothing may switch. */
  public static final Switches PLAIN = new Switches(true, null, 0);

  static Switches of(CacheSettings settings) {
    return new Switches(settings.enabled(), null, settings.audit());
  }

  /** Passes over a value that Molt has not written. */
  Switches with(CacheOverride override) {
    try {
      return switch (override.setting()) {
        case "enabled" -> new Switches(!override.value().equals("false"), ttl, audit);
        case "ttl" -> new Switches(enabled, Duration.parse(override.value()), audit);
        default -> new Switches(enabled, ttl, Double.parseDouble(override.value()));
      };
    } catch (DateTimeParseException | NumberFormatException unreadable) {
      return this;
    }
  }

  /** A near copy does not know of an overridden TTL. */
  public boolean allowNearCopies() {
    return enabled && ttl == null;
  }
}
