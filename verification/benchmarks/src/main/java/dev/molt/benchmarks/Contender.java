package dev.molt.benchmarks;

import java.util.List;

/** A library in one configuration. */
enum Contender {
  MOLT("Molt, compact", "molt"),
  SPRING("RedisCacheManager", "spring"),
  JACKSON("RedisCacheManager, Jackson", "jackson"),
  TUNED("RedisCacheManager, hand-tuned", "tuned"),
  REDISSON("Redisson", "redisson"),
  JETCACHE("JetCache", "jetcache"),
  RAW("raw pipelined GET", "raw"),
  SCAN("RedisCacheManager, SCAN", "spring"),
  NEAR("Molt, compact, near cache", "molt"),
  MOLT_CACHEABLE("Molt, compact", "molt"),
  MOLT_METRICS("Molt, compact, with metrics", "molt"),
  MOLT_OBSERVED("Molt, compact, with metrics, inside an observation", "molt"),
  SPRING_CACHEABLE("RedisCacheManager", "spring"),
  TUNED_CACHEABLE("RedisCacheManager, hand-tuned", "tuned"),
  IN_PLACE("Molt, in place", "in place"),
  UNADOPTED("RedisCacheManager", "unadopted"),
  SWITCHED("Molt, compact", "switched");

  /** One application with its own manager: adopted, without Molt, and switched to compact. */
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
}
