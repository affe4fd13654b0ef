package dev.molt.spring.moving;

import dev.molt.spring.moving.Keys.Colour;
import dev.molt.spring.moving.Keys.Customer;
import dev.molt.spring.moving.Keys.Email;
import dev.molt.spring.moving.Keys.Report;
import dev.molt.spring.moving.Keys.Search;
import dev.molt.spring.moving.Keys.Sku;
import dev.molt.spring.moving.Keys.UserId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;

/**
 * One step of a generated sequence. The source moves on at every step, with no evict, so a step's
 * number is the age of what it loads.
 *
 * @param shape what the source holds at this step
 * @param instance picks the instance, where there are several
 * @param length how much of a key a pattern keeps, in percent
 * @param annotated whether to call an annotated method, where the action has one
 */
record Step(
    int number,
    Action action,
    Target target,
    Shape shape,
    int instance,
    int length,
    boolean annotated) {

  enum Action {
    /** An annotated read, or {@code Cache.get} with a loader. */
    READ(36),
    /** A bare get, and a put if it missed. */
    GET_OR_PUT(8),
    GET(14),
    PUT(12),
    /** Where there are no transactions, this does nothing. */
    ROLLED_BACK_PUT(2),
    EVICT(11),
    CLEAR(3),
    PATTERN_CLEAR(3),
    TEMPLATE_DELETE(8),
    TEMPLATE_WILDCARD_DELETE(3);

    private final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  enum Shape {
    TEXT,
    LIST,
    BEAN,
    NULL
  }

  /** A key as one tenant uses it in one cache. It has no equals, since some keys' equals lies. */
  static final class Target {
    final String tenant;
    final String cache;
    final Object key;

    Target(String tenant, String cache, Object key) {
      this.tenant = tenant;
      this.cache = cache;
      this.key = key;
    }

    @Override
    public String toString() {
      return "%s %s <%s> tenant %s".formatted(cache, key.getClass().getSimpleName(), key, tenant);
    }
  }

  static List<Step> sequence(long seed, int steps) {
    // Random's first values are alike for seeds that are near each other.
    Random random = new Random(new Random(seed).nextLong());
    List<Target> targets = new ArrayList<>();
    for (int family = 0; family < 3; family++) {
      List<Object> keys = relatedKeys(random);
      String cache = pick(random, List.of("role", "role", "user"));
      for (Object key : keys) {
        targets.add(new Target(null, cache, key));
        targets.add(new Target(pick(random, List.of("7", "7", "8")), cache, key));
      }
      targets.add(new Target(null, cache.equals("role") ? "user" : "role", keys.get(0)));
    }
    List<Action> actions =
        Arrays.stream(Action.values())
            .flatMap(action -> Collections.nCopies(action.weight, action).stream())
            .toList();
    List<Step> sequence = new ArrayList<>();
    int place = 0;
    for (int number = 0; number < steps; number++) {
      // Mostly stay among related targets, since a fault takes several steps on them to show.
      place =
          random.nextInt(6) == 0
              ? random.nextInt(targets.size())
              : Math.floorMod(place + pick(random, List.of(0, 0, 0, 1, -1, 2, -2)), targets.size());
      sequence.add(
          new Step(
              number,
              pick(random, actions),
              targets.get(place),
              pick(random, List.of(Shape.values())),
              random.nextInt(2),
              random.nextInt(101),
              random.nextInt(4) > 0));
    }
    return sequence;
  }

  /** Returns keys that are easy to mistake for each other, by their text or by equals. */
  private static List<Object> relatedKeys(Random random) {
    String a = text(random);
    String b = text(random);
    int n = random.nextInt(10);
    return switch (random.nextInt(11)) {
      case 0 -> List.of(a, a + b, a + "*");
      case 1 -> List.of(a, "7:" + a, ":" + a);
      case 2 -> List.of(n, (long) n, new UserId(n));
      case 3 -> List.of(Colour.RED, "RED", Colour.GREEN);
      case 4 -> List.of(List.of(a, b), List.of(a + "," + b), a + "," + b);
      case 5 -> List.of(new Sku(a, n), new Sku(a, n + 1), new Sku(a, n).toString());
      case 6 -> List.of(new Search(a, 1), new Search(a, 2));
      case 7 -> List.of(new Customer(n, a), new Customer(n, a + b));
      case 8 -> List.of(new Report("a", a), new Report("b", a));
      case 9 -> List.of(new Email("X" + a), new Email("x" + a));
      default -> List.of(new LinkedHashSet<>(List.of(a, n)), new LinkedHashSet<>(List.of(n, a)));
    };
  }

  private static String text(Random random) {
    List<String> parts =
        List.of("a", "b", "7", ":", "::", ",", "*", "?", "[", "]", "\\", "{", "}", "|", " ", "é");
    StringBuilder text = new StringBuilder();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      text.append(pick(random, parts));
    }
    return text.toString();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns a glob pattern that matches this text and others that start like it. */
  String patternFor(String text) {
    String start = text.substring(0, text.length() * length / 100);
    return start.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
  }

  @Override
  public String toString() {
    return "%3d %s %s (%s, source %s, instance %d, pattern %d%%)"
        .formatted(
            number, action, target, annotated ? "annotated" : "bare", shape, instance, length);
  }
}
