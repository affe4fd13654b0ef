package dev.molt.drills;

import java.util.List;

/** A way to run the shop. The peers come first, because some of Molt's targets refer to them. */
enum Contender {
  SPRING("RedisCacheManager"),
  HARDENED(
      "RedisCacheManager, hardened",
      "--spring.data.redis.timeout=100ms",
      "--probe.ignore-cache-errors=true"),
  /** Differs from {@link #SPRING} by its class path alone. */
  MOLT("Molt"),
  COMPACT("Molt, compact", "--molt.defaults.layout=compact"),
  WARMING("Molt with warm-up", "--spring.profiles.include=extras");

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
    return this == MOLT || this == COMPACT || this == WARMING;
  }
}
