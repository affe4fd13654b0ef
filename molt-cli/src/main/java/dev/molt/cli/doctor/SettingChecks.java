package dev.molt.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Text;
import java.util.List;
import java.util.Map;

/** Doctor's checks of the server's configuration. */
record SettingChecks(Evidence evidence) {
  private static final double SLOW_FORK_MILLIS = 100;
  private static final String POLICY_FIX =
      "On a server that holds only caches: CONFIG SET maxmemory-policy allkeys-lru";
  private static final List<String> LAZY_FREE =
      List.of(
          "lazyfree-lazy-eviction",
          "lazyfree-lazy-expire",
          "lazyfree-lazy-server-del",
          "lazyfree-lazy-user-del");

  Finding eviction() {
    String policy = evidence.info("memory", "maxmemory_policy");
    if (policy.isEmpty()) {
      return Finding.skipped("INFO does not show the eviction policy.");
    }
    long limit = evidence.number("memory", "maxmemory");
    long evicted = evidence.number("stats", "evicted_keys");
    return eviction(policy, limit, evicted)
        .with("maxmemoryBytes", limit)
        .with("evictedKeys", evicted);
  }

  private Finding eviction(String policy, long limit, long evicted) {
    if (limit == 0) {
      return Finding.warning(
          "There is no maxmemory, so Redis grows until the machine swaps or ends it. The policy is "
              + policy
              + ".",
          "Set maxmemory to about three quarters of the memory. " + POLICY_FIX);
    }
    String state =
        "The policy is %s, with %s of %s used and %s evicted."
            .formatted(
                policy,
                Text.size(evidence.number("memory", "used_memory")),
                Text.size(limit),
                Text.count(evicted, "key"));
    if (policy.equals("noeviction")) {
      return Finding.warning(state + " When it is full, Redis refuses writes.", POLICY_FIX);
    }
    long keys = evidence.keyspace("keys");
    long lasting = keys - evidence.keyspace("expires");
    return policy.startsWith("volatile-") && lasting > 0
        ? Finding.warningIf(
            lasting * 2 > keys,
            state + " It cannot evict the " + Text.count(lasting, "key") + " without a TTL.",
            POLICY_FIX)
        : Finding.ok(state);
  }

  Finding lazyFree() {
    Map<String, String> settings = evidence.config("lazyfree-*");
    if (settings.isEmpty()) {
      return Finding.skipped("CONFIG GET does not show the lazy-free settings.");
    }
    List<String> off = LAZY_FREE.stream().filter(name -> "no".equals(settings.get(name))).toList();
    return off.isEmpty()
        ? Finding.ok("Large collections are freed in the background.")
        : Finding.warningIf(
            false,
            "Freeing a large collection blocks every client.",
            "CONFIG SET " + off.stream().map(name -> name + " yes").collect(joining(" ")));
  }

  Finding persistence() {
    if (evidence.info("persistence", "rdb_last_bgsave_status").equals("err")
        || evidence.info("persistence", "aof_last_write_status").equals("err")) {
      return Finding.warning(
          "The last write to disk failed. By default Redis then refuses all writes, evicts too.",
          "See Redis's log for the cause, which is often a full disk.");
    }
    boolean log = evidence.number("persistence", "aof_enabled") == 1;
    // INFO shows the append-only file, which is worth reporting even where CONFIG is refused.
    String save =
        (log
                ? Refusal.ifAllowed(() -> evidence.config("save")).orElse(Map.of())
                : evidence.config("save"))
            .getOrDefault("save", "");
    if (!log && save.isBlank()) {
      return Finding.ok("Nothing is saved to disk, which suits a cache.");
    }
    boolean syncsAlways =
        log
            && Refusal.ifAllowed(() -> evidence.config("appendfsync"))
                .orElse(Map.of())
                .containsValue("always");
    double fork = evidence.number("stats", "latest_fork_usec") / 1000.0;
    return Finding.warningIf(
            syncsAlways || fork >= SLOW_FORK_MILLIS,
            (save.isBlank() ? "" : "Snapshots are on (save " + save + "). ")
                + (log
                    ? "The append-only file is on"
                        + (syncsAlways ? ", and every write waits for the disk. " : ". ")
                    : "")
                + (fork > 0
                    ? "The last fork blocked every client for " + Text.millis(fork) + ". "
                    : "")
                + "A restart can bring back values that were evicted; Molt ignores them, other caches serve them.",
            "On a server that holds only caches: CONFIG SET save \"\" appendonly no")
        .with("lastForkMillis", fork);
  }
}
