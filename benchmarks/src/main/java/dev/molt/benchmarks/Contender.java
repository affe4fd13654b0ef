package dev.molt.benchmarks;

import java.util.List;

/** A library in one configuration. */
enum Contender {
  MOLT("Molt", "molt"),
  SPRING("RedisCacheManager", "spring"),
  JACKSON("RedisCacheManager, Jackson", "jackson"),
  TUNED("RedisCacheManager, hand-tuned", "tuned"),
  REDISSON("Redisson", "redisson"),
  JETCACHE("JetCache", "jetcache"),
  RAW("raw pipelined GET", "raw"),
  SCAN("RedisCacheManager, SCAN", "spring"),
  NEAR("Molt, near cache", "molt"),
  MOLT_CACHEABLE("Molt", "molt"),
  MOLT_METRICS("Molt with metrics", "molt"),
  MOLT_OBSERVED("Molt with metrics, inside an observation", "molt"),
  SPRING_CACHEABLE("RedisCacheManager", "spring"),
  TUNED_CACHEABLE("RedisCacheManager, hand-tuned", "tuned");

  /** Molt and the peers that it is compared with, Molt first. */
  static final List<Contender> COMPARED = List.of(MOLT, SPRING, JACKSON, TUNED, REDISSON, JETCACHE);

  final String label;

  /** Contenders with the same name here share a JVM. */
  final String jvm;

  Contender(String label, String jvm) {
    this.label = label;
    this.jvm = jvm;
  }
}
