package dev.molt.benchmarks;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** One contender's cache on one Redis. Only one with its own manager heeds the usage. */
record CacheSetup(Contender contender, String url, Value value, Usage usage) {
  /** The same for all, and long enough that nothing expires during a run. */
  static final Duration TTL = Duration.ofHours(1);

  private static final String CLUSTER = "redis-cluster://";

  CacheSetup(Contender contender, String url, Value value) {
    this(contender, url, value, Usage.USUAL);
  }

  /** Keeps contenders apart, at a usual length that is the same for all. */
  String cacheName() {
    return "items-"
        + Integer.toString(
            Arrays.asList(Contender.values()).indexOf(contender), Character.MAX_RADIX)
        + Arrays.asList(Value.values()).indexOf(value);
  }

  /** Returns each cluster node as {@code host:port}; none for a standalone server. */
  List<String> clusterNodes() {
    return url.startsWith(CLUSTER)
        ? List.of(url.substring(CLUSTER.length()).split(","))
        : List.of();
  }
}
