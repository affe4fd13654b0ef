package dev.molt.spi;

import java.time.Duration;

/**
 * Refuses a call during a Redis outage in order to protect the source: either the load limit stayed
 * full, or the cache is set to fail fast.
 *
 * <pre>{@code
 * try {
 *   return products.get(id, repository::find);
 * } catch (SourceOverloadedException e) {
 *   return serviceUnavailable(e.retryAfter());
 * }
 * }</pre>
 */
public final class SourceOverloadedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String cache;
  private final Duration retryAfter;

  /** Takes the cache's name, the cause with its fix, and the advised pause. */
  public SourceOverloadedException(String cache, String causeAndFix, Duration retryAfter) {
    super("Cache '" + cache + "' refused a load: " + causeAndFix);
    this.cache = cache;
    this.retryAfter = retryAfter;
  }

  /** Returns the name of the cache that refused the call. */
  public String cache() {
    return cache;
  }

  /** Returns how long the caller should pause before it tries again. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
