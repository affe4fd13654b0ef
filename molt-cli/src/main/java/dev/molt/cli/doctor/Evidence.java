package dev.molt.cli.doctor;

import dev.molt.cli.redis.Node;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What doctor reads from one primary. Each piece is read once, when a check first wants it, and
 * throws {@link Refusal} if Redis forbids it.
 */
final class Evidence {
  private static final int SLOW_LOG_ENTRIES = 128;

  /** An entry of the slow log. Only the pattern of a KEYS is kept, as other arguments hold data. */
  record Slow(String command, double millis, String client, String pattern) {}

  private final Redis redis;
  private final Node node;
  private final int database;
  private final int sampleSize;
  private final Map<String, Map<String, String>> sections = new HashMap<>();
  private @Nullable Sample sample;
  private @Nullable List<Slow> slowLog;

  Evidence(Redis redis, Node node, int sampleSize) {
    this.redis = redis;
    this.node = node;
    this.database = redis.endpoint().database();
    this.sampleSize = sampleSize;
  }

  Node node() {
    return node;
  }

  private Map<String, String> section(String name) {
    return sections.computeIfAbsent(name, node::info);
  }

  String info(String section, String field) {
    return section(section).getOrDefault(field, "");
  }

  /** Returns a number from {@code INFO}, or 0 if it is not there. */
  long number(String section, String field) {
    String text = info(section, field);
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  /** Returns a number from a field like {@code calls=2,usec=31}, or 0 if it is not there. */
  long number(String section, String field, String part) {
    Matcher found =
        Pattern.compile("(?:^|,)" + part + "=(\\d{1,18})").matcher(info(section, field));
    return found.find() ? Long.parseLong(found.group(1)) : 0;
  }

  long calls(String command) {
    return number("commandstats", "cmdstat_" + command, "calls");
  }

  long keys() {
    return Refusal.ifAllowed(() -> node.call(RedisAsyncCommands::dbsize))
        .orElseGet(() -> keyspace("keys"));
  }

  long keyspace(String part) {
    return number("keyspace", "db" + database, part);
  }

  Map<String, String> config(String glob) {
    return node.call(commands -> commands.configGet(glob));
  }

  Sample sample() {
    if (sample == null) {
      sample = Sample.take(redis, node, keys(), sampleSize);
    }
    return sample;
  }

  List<Slow> slowLog() {
    if (slowLog == null) {
      slowLog =
          node.call(commands -> commands.slowlogGet(SLOW_LOG_ENTRIES)).stream()
              .map(entry -> slow((List<?>) entry))
              .toList();
    }
    return slowLog;
  }

  private static Slow slow(List<?> entry) {
    List<?> words = (List<?>) entry.get(3);
    String command = Text.ofReply(words.get(0)).toUpperCase(Locale.ROOT);
    return new Slow(
        command,
        (Long) entry.get(2) / 1000.0,
        entry.size() > 4 ? Text.ofReply(entry.get(4)) : "an unknown client",
        command.equals("KEYS") && words.size() > 1 ? Text.shorten(Text.ofReply(words.get(1))) : "");
  }

  String summary() {
    return Refusal.ifAllowed(this::describe).orElse("INFO is refused");
  }

  private String describe() {
    String valkey = info("server", "valkey_version");
    List<String> others =
        section("keyspace").keySet().stream()
            .filter(name -> !name.equals("db" + database))
            .toList();
    return "%s, %s in database %s, %s used%s"
        .formatted(
            valkey.isEmpty() ? "Redis " + info("server", "redis_version") : "Valkey " + valkey,
            Text.count(keyspace("keys"), "key"),
            Integer.toString(database),
            Text.size(number("memory", "used_memory")),
            others.isEmpty() ? "" : " (not examined: " + String.join(", ", others) + ")");
  }
}
