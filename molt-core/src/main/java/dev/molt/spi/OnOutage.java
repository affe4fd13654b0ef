package dev.molt.spi;

/**
 * What a read does when Redis does not answer.
 *
 * <pre>{@code
 * molt.cache("reports", Report.class, c -> c.onOutage(OnOutage.FAIL));
 * }</pre>
 */
public enum OnOutage {
  /** Loads from the source, under the load limit. This is the default. */
  LOAD,
  /** Serves the outage copy if it has the key, and otherwise loads. */
  COPY,
  /** Returns the cache's fallback and leaves the source alone. */
  FALLBACK,
  /** Throws {@link SourceOverloadedException} and leaves the source alone. */
  FAIL
}
