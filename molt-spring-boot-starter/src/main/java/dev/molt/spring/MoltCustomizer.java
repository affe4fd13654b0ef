package dev.molt.spring;

import dev.molt.CacheBuilder;
import dev.molt.MoltBuilder;

/**
 * A bean that says what properties cannot: fallbacks, cache-wide loaders, codecs, TTLs that depend
 * on the value, and key converters. Several such beans apply in their {@code @Order}.
 *
 * <pre>{@code
 * @Bean
 * MoltCustomizer recommendationsFallback() {
 *   return (name, cache) -> {
 *     if (name.equals("recommendations")) {
 *       cache.onOutage(OnOutage.FALLBACK).fallback(key -> List.of());
 *     }
 *   };
 * }
 * }</pre>
 */
@FunctionalInterface
public interface MoltCustomizer {

  /**
   * Adjusts a cache before it opens. This overrides {@code molt.defaults} and annotations, and is
   * overridden by {@code molt.caches.<name>}.
   */
  void customize(String name, CacheBuilder<Object, Object> cache);

  /** Adjusts Molt itself after the properties were applied, for example to add a key converter. */
  default void customize(MoltBuilder molt) {}
}
