package dev.molt.spring.moving;

import java.util.List;

/** What serves an application's caches. The application's code is the same in each mode. */
enum Mode {
  /**
   * The control. It runs on Jedis, because on Lettuce Spring Data Redis 4 writes in the background,
   * and then a test could not tell when a write has arrived.
   */
  PLAIN("molt.enabled=false", "spring.data.redis.client-type=jedis"),
  MOLT,
  COMPACT("molt.defaults.layout=compact");

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> properties;

  Mode(String... properties) {
    this.properties = List.of(properties);
  }
}
