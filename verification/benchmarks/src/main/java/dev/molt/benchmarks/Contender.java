package dev.molt.benchmarks;

import java.util.List;

/** A library in one configuration. */
enum Contender {
  MOLT("Molt, compact, near cache off", "molt"),
  SPRING("RedisCacheManager", "spring"),
  JACKSON("RedisCacheManager, Jackson", "jackson"),
  TUNED("RedisCacheManager, hand-tuned", "tuned"),
  REDISSON("Redisson", "redisson"),
  JETCACHE("JetCache", "jetcache"),
  RAW("raw pipelined GET", "raw"),
  SCAN("RedisCacheManager, SCAN", "spring"),
  MOLT_CACHEABLE("Molt, compact, near cache off", "molt"),
  MOLT_METRICS("The same, with metrics", "molt"),
  MOLT_OBSERVED("The same, with metrics, inside an observation", "molt"),
  SPRING_CACHEABLE("RedisCacheManager", "spring"),
  JACKSON_CACHEABLE("RedisCacheManager, Jackson", "jackson"),
  TUNED_CACHEABLE("RedisCacheManager, hand-tuned", "tuned"),
  REDISSON_CACHEABLE("Redisson", "redisson"),
  JETCACHE_CACHED("JetCache, `@Cached`", "jetcache"),
  JETCACHE_BOTH("JetCache, two levels, `@Cached`", "jetcache, two levels"),
  DEFAULTS("Molt, defaults", "defaults"),
  DEFAULTS_COMPACT("Molt, defaults but compact", "defaults, compact"),
  IN_PLACE("Molt, in place, near cache off", "in place"),
  UNADOPTED("RedisCacheManager", "unadopted"),
  SWITCHED("Molt, compact, near cache off", "switched"),
  SHOP("The shop on Molt, defaults", "shop"),
  SHOP_UNADOPTED("The shop on RedisCacheManager", "shop");

  /** One application with no near cache: adopted, without Molt, and switched to compact. */
  static final List<Contender> ONE_APPLICATION = List.of(IN_PLACE, UNADOPTED, SWITCHED);

  /** Molt and the peers that it is compared with, Molt first. */
  static final List<Contender> COMPARED = List.of(MOLT, SPRING, JACKSON, TUNED, REDISSON, JETCACHE);

  final String label;

  /** Contenders with the same name here share a JVM. */
  final String jvm;

  Contender(String label, String jvm) {
    this.label = label;
    this.jvm = jvm;
  }

  /** Returns whether it may answer from its own process. For any other, a near hit is a fault. */
  boolean hasNearCache() {
    return this == DEFAULTS || this == DEFAULTS_COMPACT || this == JETCACHE_BOTH || this == SHOP;
  }

  /** Returns whether it is an {@link OwnManagerClient}, which alone heeds a {@link Usage}. */
  boolean hasOwnManager() {
    return this == DEFAULTS || this == DEFAULTS_COMPACT || ONE_APPLICATION.contains(this);
  }
}
