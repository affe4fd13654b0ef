package dev.molt.spi;

/**
 * Where a cache's values lie in Redis.
 *
 * <pre>{@code
 * molt.cache("products", Product.class, c -> c.layout(Layout.COMPACT));
 * }</pre>
 */
public enum Layout {
  /** At the keys and in the bytes of a {@link PlainCache}, where other clients find them too. */
  IN_PLACE,
  /** In Molt's own entries, under the service's name. */
  COMPACT
}
