package dev.molt.cli.doctor;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.molt.cli.doctor.Sample.Answer;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Doctor's checks of what the server holds. */
record DataChecks(Evidence evidence) {
  private static final long BIG = 1 << 20;
  private static final Pattern GROUP =
      Pattern.compile("(?s)[^{]{1,60}?::|(?:[\\w.-]{1,20}:){1,2}(?=.)");
  private static final List<String> QUEUE_COMMANDS =
      List.of("blpop", "brpop", "blmove", "brpoplpush", "xreadgroup");

  Finding noTtl() {
    List<Answer<Long>> lasting =
        evidence.sample().ask(RedisAsyncCommands::pttl).stream()
            .filter(key -> key.value() == -1)
            .toList();
    String total =
        Refusal.ifAllowed(
                () ->
                    Text.format(
                        " Redis counts %,d among all %,d.",
                        evidence.keyspace("keys") - evidence.keyspace("expires"),
                        evidence.keyspace("keys")))
            .orElse("");
    if (lasting.isEmpty()) {
      return Finding.ok("Found no key without a TTL " + inSample() + "." + total)
          .with("sampled", evidence.sample().size());
    }
    List<Answer<Long>> cached = lasting.stream().filter(key -> key.use().isCache()).toList();
    return Finding.warningIf(
            !cached.isEmpty() || lasting.size() * 10 >= evidence.sample().size(),
            "Found %s without a TTL %s: %s.%s%s"
                .formatted(
                    Text.count(lasting.size(), "key"),
                    inSample(),
                    groups(lasting),
                    cached.isEmpty()
                        ? ""
                        : " Cached values are among them, so a missed evict stays wrong for ever.",
                    total),
            "Give cached values a TTL: RedisCacheManager has none unless spring.cache.redis.time-to-live is set."
                + (lasting.stream().anyMatch(key -> key.use() == Use.IN_PLACE)
                    ? " Those that Molt serves in place have the application's TTL: then remove them with 'molt clear CACHE --sweep'."
                    : "")
                + (lasting.stream().anyMatch(key -> key.use() != Use.IN_PLACE)
                    ? " Remove old ones with 'molt purge PREFIX'."
                    : ""))
        .with("sampled", evidence.sample().size())
        .with("withoutTtl", lasting.size());
  }

  Finding mixedData() {
    List<Answer<String>> keys = evidence.sample().ask(RedisAsyncCommands::type);
    List<Answer<String>> cached = keys.stream().filter(key -> key.use().isCache()).toList();
    List<String> others = new ArrayList<>();
    describe("sessions", keys, key -> key.use() == Use.SESSION).ifPresent(others::add);
    describe("queues", keys, DataChecks::isQueue).or(this::queueCommand).ifPresent(others::add);
    describe("locks", keys, key -> key.use() == Use.LOCK).ifPresent(others::add);
    if (cached.isEmpty() || others.isEmpty()) {
      return Finding.ok(
          "Found no %s %s."
              .formatted(
                  cached.isEmpty()
                      ? "keys named like a cache's"
                      : "sessions, queues or locks beside the caches",
                  inSample()));
    }
    return Finding.warning(
        "Caches (%s) share this server with %s. When memory runs out, Redis evicts those too or refuses their writes, and a slow clear stalls them."
            .formatted(groups(cached), String.join(" and ", others)),
        "Give the caches a Redis of their own. Another database number shares the same memory and thread.");
  }

  private static boolean isQueue(Answer<String> key) {
    return key.use() == Use.QUEUE
        || (key.use() == Use.UNKNOWN
            && (key.value().equals("list") || key.value().equals("stream")));
  }

  /** A queue is one key among millions, or none while it is empty, so a sample misses it. */
  private Optional<String> queueCommand() {
    return QUEUE_COMMANDS.stream()
        .filter(command -> Refusal.ifAllowed(() -> evidence.calls(command)).orElse(0L) > 0)
        .findFirst()
        .map(command -> "queues (someone runs " + command.toUpperCase(Locale.ROOT) + ")");
  }

  Finding bigValues() {
    List<Answer<Long>> sizes =
        evidence.sample().ask(RedisAsyncCommands::memoryUsage).stream()
            .sorted(Comparator.comparing((Answer<Long> key) -> key.value()).reversed())
            .toList();
    List<Answer<Long>> big = sizes.stream().filter(key -> key.value() >= BIG).toList();
    long largest = sizes.isEmpty() ? 0 : sizes.get(0).value();
    if (big.isEmpty()) {
      return Finding.ok("The largest value %s takes %s.".formatted(inSample(), Text.size(largest)))
          .with("largestBytes", largest);
    }
    // A session's key is a credential.
    String list =
        big.stream()
            .limit(3)
            .map(
                key ->
                    (Use.isNamedLikeSession(key.name()) ? group(key) : Text.shorten(key.name()))
                        + " ("
                        + Text.size(key.value())
                        + ")")
            .collect(joining(", "));
    return Finding.warning(
            "Found %s of 1 MB or more %s: %s. Other clients wait while one is read or written."
                .formatted(Text.count(big.size(), "value"), inSample(), list),
            "Cache smaller pieces, or set Molt's compress-above and max-value-size.")
        .with("largestBytes", largest);
  }

  private String inSample() {
    return "in a sample of " + Text.count(evidence.sample().size(), "key");
  }

  private static Optional<String> describe(
      String what, List<Answer<String>> keys, Predicate<Answer<String>> test) {
    List<Answer<String>> found = keys.stream().filter(test).toList();
    return found.isEmpty() ? Optional.empty() : Optional.of(what + " (" + groups(found) + ")");
  }

  /** Names the commonest prefixes. The rest of a key can be personal data. */
  private static String groups(List<? extends Answer<?>> keys) {
    return keys.stream()
        .collect(groupingBy(DataChecks::group, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(3)
        .map(Map.Entry::getKey)
        .collect(joining(", "));
  }

  private static String group(Answer<?> key) {
    Matcher prefix = GROUP.matcher(key.name());
    return prefix.lookingAt()
        ? prefix.group().replaceFirst(":[^:]*\\d[^:]*:$", ":") + "*"
        : "keys with no prefix";
  }
}
