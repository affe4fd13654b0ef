package dev.molt.adapter;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A setting that an operator has changed for a while, on every instance of a service.
 *
 * <pre>{@code
 * CacheOverride off = CacheOverride.of("products", "enabled", "false", "1h", "ada");
 * }</pre>
 *
 * @param value in its one stored spelling, or empty once the override has been undone
 * @param by who made it
 */
public record CacheOverride(
    String cache, String setting, String value, Instant since, Instant until, String by) {
  /** The settings that can be overridden. */
  public static final List<String> SETTINGS = List.of("enabled", "ttl", "audit");

  /** How long an override lasts unless its maker says otherwise. */
  public static final String USUAL_LIFE = "1h";

  /** Every instance that is in use has an override after this time. */
  public static final Duration SPREAD = Duration.ofSeconds(2);

  private static final Duration LONGEST_LIFE = Duration.ofDays(7);
  private static final Duration LIFE_OF_A_NOTICE = Duration.ofMinutes(10);
  private static final Pattern TIME = Pattern.compile("(\\d{1,6}) *(ms|s|m|min|h|d)");
  private static final Pattern SHARE =
      Pattern.compile("(\\d{1,3}(?:[.,]\\d{1,6})?|\\.\\d{1,6}) *(%?)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "min",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS,
          "d",
          ChronoUnit.DAYS);

  /**
   * Takes an override as a person has typed it.
   *
   * @throws IllegalArgumentException with a message for that person
   */
  public static CacheOverride of(
      String cache, String setting, String value, String life, String by) {
    String typed = clean(value);
    String stored =
        switch (clean(setting)) {
          case "enabled" -> Boolean.toString(flag(typed));
          case "ttl" -> time("ttl", typed).toString();
          case "audit" -> share(typed);
          default ->
              throw new IllegalArgumentException(
                  "Only " + String.join(", ", SETTINGS) + " can be overridden.");
        };
    Duration lasting = time("The duration", clean(life));
    if (lasting.compareTo(LONGEST_LIFE) > 0) {
      throw new IllegalArgumentException(
          "An override lasts 7d at most. For longer, set the property.");
    }
    Instant now = now();
    return new CacheOverride(cache, clean(setting), stored, now, now.plus(lasting), by);
  }

  /** Returns what tells the instances of a manual action, such as a clear, so that they log it. */
  public static CacheOverride notice(String cache, String action, String outcome, String by) {
    Instant now = now();
    return new CacheOverride(cache, action, outcome, now, now.plus(LIFE_OF_A_NOTICE), by);
  }

  /** Returns what undoes this one. */
  public CacheOverride undoneBy(String who) {
    return new CacheOverride(cache, setting, "", now(), until, who);
  }

  /** Says whether it changes a setting at present. */
  public boolean isInForce() {
    return SETTINGS.contains(setting) && !value.isEmpty() && until.isAfter(now());
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }

  private static String clean(String typed) {
    return typed.strip().toLowerCase(Locale.ROOT);
  }

  private static boolean flag(String typed) {
    return switch (typed) {
      case "true", "on", "yes" -> true;
      case "false", "off", "no" -> false;
      default -> throw new IllegalArgumentException("enabled must be true or false.");
    };
  }

  private static Duration time(String subject, String typed) {
    Matcher parts = TIME.matcher(typed);
    if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
      throw new IllegalArgumentException(
          subject + " must be a time above zero with its unit, such as 30s, 5m or 2h.");
    }
    return Duration.of(
        Long.parseLong(parts.group(1)), Objects.requireNonNull(UNITS.get(parts.group(2))));
  }

  private static String share(String typed) {
    Matcher parts = SHARE.matcher(typed.equals("off") ? "0" : typed);
    BigDecimal share =
        parts.matches()
            ? new BigDecimal(parts.group(1).replace(',', '.'))
                .movePointLeft(parts.group(2).isEmpty() ? 0 : 2)
            : null;
    if (share == null || share.compareTo(BigDecimal.ONE) > 0) {
      throw new IllegalArgumentException("audit must be a share from 0 to 1, such as 0.01 or 1%.");
    }
    return share.toPlainString();
  }
}
