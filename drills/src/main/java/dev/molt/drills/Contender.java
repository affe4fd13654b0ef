package dev.molt.drills;

import java.util.List;

/** A way to run the shop. The peers come first, because some of Molt's targets refer to them. */
enum Contender {
  SPRING("RedisCacheManager", "--molt.enabled=false"),
  HARDENED(
      "RedisCacheManager, hardened",
      "--molt.enabled=false",
      "--spring.data.redis.timeout=100ms",
      "--probe.ignore-cache-errors=true"),
  /** The shop's one setting for its products is switched off, which leaves Molt's defaults. */
  MOLT("Molt", "--molt.caches.products.hot-set.size=off"),
  WARMING("Molt with warm-up");

  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> arguments;

  Contender(String label, String... arguments) {
    this.label = label;
    this.arguments = List.of(arguments);
  }

  String label() {
    return label;
  }

  List<String> arguments() {
    return arguments;
  }

  boolean isMolt() {
    return this == MOLT || this == WARMING;
  }

  /** Returns whether a Redis key holds a cached product. */
  boolean isProductEntry(String key) {
    return isMolt() ? key.contains("}:e:products:") : key.startsWith("products::");
  }

  /** Returns where an entry keeps its format's version: JDK serialization after two magic bytes. */
  int versionOffset() {
    return isMolt() ? 0 : 2;
  }
}
