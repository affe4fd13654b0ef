package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.MOLT;
import static dev.molt.spring.moving.Mode.PLAIN;
import static dev.molt.spring.moving.Reads.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spring.moving.Setups.BootsManager;
import dev.molt.spring.moving.Setups.JsonWithTtlAndPrefix;
import dev.molt.spring.moving.Setups.NoKeyPrefix;
import dev.molt.spring.moving.Setups.TenantKeySerializer;
import dev.molt.spring.moving.Setups.TenantSubclass;
import dev.molt.spring.moving.Setups.TransactionAware;
import dev.molt.spring.moving.Step.Action;
import dev.molt.spring.moving.Step.Target;
import dev.molt.testkit.RedisServer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs generated sequences on plain {@code RedisCacheManager} and, step by step, on another
 * deployment, and compares their answers.
 *
 * <ul>
 *   <li>No answer is older than plain's. When plain misses, its answer is as new as the step.
 *   <li>No answer is another key's, unless plain stores both keys under one Redis key.
 *   <li>Every read that fills is repeated until it hits, as it does on plain at the second call.
 * </ul>
 *
 * <p>To replay a failure or to search further, set {@code -Ddifferential.seed} to the first seed
 * and {@code -Ddifferential.sequences} to their number.
 */
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final int SEQUENCES = Integer.getInteger("differential.sequences", 3);
  private static final int STEPS = 100;

  @RegisterExtension static final Fleet fleet = new Fleet();

  static List<Class<?>> setups() {
    return List.of(
        BootsManager.class,
        JsonWithTtlAndPrefix.class,
        TenantSubclass.class,
        TenantKeySerializer.class,
        NoKeyPrefix.class,
        TransactionAware.class);
  }

  /** The control: it shows that the comparison asks nothing that plain does not do. */
  @ParameterizedTest
  @MethodSource("setups")
  void plainAnswersAsPlainDoes(Class<?> setup) {
    compare(setup, App.in(PLAIN).on("mixed"));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void moltAnswersNoWorseThanPlain(Class<?> setup) {
    compare(setup, App.in(MOLT));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void aFleetOfMoltAndPlainAnswersNoWorseThanPlain(Class<?> setup) {
    compare(setup, App.in(MOLT).on("mixed").set("molt.migrating=true"), App.in(PLAIN).on("mixed"));
  }

  private static void compare(Class<?> setup, App... apps) {
    for (int i = 0; i < SEQUENCES; i++) {
      // Each set-up gets sequences of its own, so that together they cover more kinds of key.
      long seed = FIRST_SEED + i;
      List<Step> steps = Step.sequence(seed * 100 + setups().indexOf(setup), STEPS);
      Map<Target, String> plainKeys = plainKeys(setup, steps);
      Deployment plain = new Deployment(plainKeys, setup, App.in(PLAIN));
      Deployment tested = new Deployment(plainKeys, setup, apps);
      for (Step step : steps) {
        try {
          compare(step, plain, tested);
        } catch (AssertionError | RuntimeException e) {
          String sequence =
              steps.stream().limit(step.number() + 1L).map(Step::toString).collect(joining("\n"));
          throw new AssertionError(
              "%s, -Ddifferential.seed=%d, step %d: %s%n%s"
                  .formatted(setup.getSimpleName(), seed, step.number(), e.getMessage(), sequence),
              e);
        }
      }
    }
  }

  private static void compare(Step step, Deployment plain, Deployment tested) {
    List<Origin> expected = plain.take(step);
    for (Origin answer : tested.take(step)) {
      assertThat(answer.plainKey())
          .withFailMessage("the answer is another key's: %s", answer)
          .isEqualTo(plain.plainKeys.get(step.target()));
      assertThat(answer.step())
          .withFailMessage("the answer is %s, older than plain's %s", answer, expected.get(0))
          .isGreaterThanOrEqualTo(expected.get(0).step());
    }
    boolean cleared = step.action() == Action.CLEAR || step.action() == Action.PATTERN_CLEAR;
    if (cleared && tested.clearsInBackground()) {
      List<String> left = plain.storedKeys();
      await("the clear to remove the plain keys", () -> left.containsAll(tested.storedKeys()));
    }
  }

  /** Asks plain where it stores each target, so that the test holds no copy of Spring's rules. */
  private static Map<Target, String> plainKeys(Class<?> setup, List<Step> steps) {
    Instance plain = fleet.instance(App.in(PLAIN).with(setup));
    var redis = fleet.server(PLAIN).commands();
    Map<Target, String> keys = new HashMap<>();
    for (Step step : steps) {
      keys.computeIfAbsent(
          step.target(),
          target -> {
            redis.flushall();
            Setups.runAs(target.tenant, () -> plain.cache(target.cache).put(target.key, "probe"));
            return redis.randomkey();
          });
    }
    return keys;
  }

  /** For which key, and at which step, a value was read from the source. */
  private record Origin(String plainKey, int step) {
    @Override
    public String toString() {
      return "<" + plainKey + "> of step " + step;
    }
  }

  /** A value that both JDK serialization and JSON can carry. */
  public static class Row implements Serializable {
    private static final long serialVersionUID = 1;

    public String text;

    @Override
    public boolean equals(Object other) {
      return other instanceof Row row && row.text.equals(text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }

    @Override
    public String toString() {
      return "Row " + text;
    }
  }

  /** The instances on one server, which starts empty, and what they have read from the source. */
  private static final class Deployment {
    private final Map<Target, String> plainKeys;
    private final List<Instance> instances = new ArrayList<>();
    private final RedisServer server;
    private final Class<?> setup;
    private final Map<Object, Origin> values = new HashMap<>();

    /** A null does not say where it came from, so it counts as its plain key's latest. */
    private final Map<String, Origin> nulls = new HashMap<>();

    private int loads;

    Deployment(Map<Target, String> plainKeys, Class<?> setup, App... apps) {
      this.plainKeys = plainKeys;
      for (App app : apps) {
        instances.add(fleet.instance(app.with(setup)));
      }
      this.setup = setup;
      server = fleet.server(apps[0].server());
      server.commands().flushall();
    }

    /**
     * A plain instance learns of Molt's clear only from the sweep that follows it. With no key
     * prefix Spring's own clear runs, which Spring Data Redis 4 does not wait for.
     */
    boolean clearsInBackground() {
      return setup == NoKeyPrefix.class
          || instances.stream().anyMatch(instance -> instance.mode() == PLAIN);
    }

    List<String> storedKeys() {
      return server.keys().stream().filter(plainKeys::containsValue).toList();
    }

    /** Takes a step, and returns the origin of each answer that it got. */
    List<Origin> take(Step step) {
      Instance instance = instances.get(step.instance() % instances.size());
      List<Origin> answers = new ArrayList<>();
      Setups.runAs(step.target().tenant, () -> take(step, instance, answers));
      return answers;
    }

    private void take(Step step, Instance instance, List<Origin> answers) {
      Object key = step.target().key;
      String plainKey = plainKeys.get(step.target());
      Cache cache = instance.cache(step.target().cache);
      switch (step.action()) {
        case READ -> readUntilItHits(step, () -> read(step, instance, cache), answers);
        case GET_OR_PUT -> readUntilItHits(step, () -> getOrPut(step, cache), answers);
        case GET -> {
          Cache.ValueWrapper found = cache.get(key);
          answers.add(
              found == null ? new Origin(plainKey, step.number()) : originOf(step, found.get()));
        }
        case PUT -> write(instance, () -> put(step, instance, cache, () -> load(step)));
        case ROLLED_BACK_PUT -> {
          if (setup == TransactionAware.class) {
            instance
                .bean(TransactionTemplate.class)
                .executeWithoutResult(
                    transaction -> {
                      put(step, instance, cache, () -> "rolled back");
                      transaction.setRollbackOnly();
                    });
          }
        }
        case EVICT -> write(instance, () -> evict(step, instance, cache));
        case CLEAR -> write(instance, () -> clear(step, instance, cache));
        case PATTERN_CLEAR -> {
          Cache target =
              cache instanceof TransactionAwareCacheDecorator decorator
                  ? decorator.getTargetCache()
                  : cache;
          if (target instanceof RedisCache redisCache) {
            redisCache.clear(step.patternFor(key.toString()));
          }
        }
        case TEMPLATE_DELETE -> instance.template().delete(plainKey);
        case TEMPLATE_WILDCARD_DELETE ->
            instance.template().delete(instance.template().keys(step.patternFor(plainKey)));
      }
    }

    private void readUntilItHits(Step step, Supplier<Object> read, List<Origin> answers) {
      await(
          "the read to hit",
          () -> {
            int before = loads;
            answers.add(originOf(step, read.get()));
            return loads == before;
          });
    }

    private Object read(Step step, Instance instance, Cache cache) {
      Object key = step.target().key;
      if (!step.annotated()) {
        return cache.get(key, () -> load(step));
      }
      return isRole(step)
          ? instance.catalog().role(key, () -> load(step))
          : instance.catalog().user(key, () -> load(step));
    }

    private Object getOrPut(Step step, Cache cache) {
      Cache.ValueWrapper found = cache.get(step.target().key);
      if (found != null) {
        return found.get();
      }
      Object value = load(step);
      cache.put(step.target().key, value);
      return value;
    }

    private void write(Instance instance, Runnable change) {
      if (setup == TransactionAware.class) {
        instance.bean(TransactionTemplate.class).executeWithoutResult(transaction -> change.run());
      } else {
        change.run();
      }
    }

    private static void put(Step step, Instance instance, Cache cache, Supplier<Object> source) {
      if (!step.annotated()) {
        cache.put(step.target().key, source.get());
      } else if (isRole(step)) {
        instance.catalog().saveRole(step.target().key, source);
      } else {
        instance.catalog().saveUser(step.target().key, source);
      }
    }

    private static void evict(Step step, Instance instance, Cache cache) {
      if (!step.annotated()) {
        cache.evict(step.target().key);
      } else if (isRole(step)) {
        instance.catalog().evictRole(step.target().key);
      } else {
        instance.catalog().evictUser(step.target().key);
      }
    }

    private static void clear(Step step, Instance instance, Cache cache) {
      if (!step.annotated()) {
        cache.clear();
      } else if (isRole(step)) {
        instance.catalog().clearRoles();
      } else {
        instance.catalog().clearUsers();
      }
    }

    private static boolean isRole(Step step) {
      return step.target().cache.equals("role");
    }

    private Object load(Step step) {
      loads++;
      Object value =
          switch (step.shape()) {
            case TEXT -> text(step);
            case LIST -> new ArrayList<>(List.of(text(step)));
            case BEAN -> {
              Row row = new Row();
              row.text = text(step);
              yield row;
            }
            case NULL -> null;
          };
      Origin origin = new Origin(plainKeys.get(step.target()), step.number());
      if (value == null) {
        nulls.put(origin.plainKey(), origin);
      } else {
        values.put(value, origin);
      }
      return value;
    }

    private static String text(Step step) {
      return "loaded at step " + step.number() + ".";
    }

    private Origin originOf(Step step, Object answer) {
      Origin origin = answer == null ? nulls.get(plainKeys.get(step.target())) : values.get(answer);
      assertThat(origin)
          .withFailMessage("the source never gave this key the answer <%s>", answer)
          .isNotNull();
      return origin;
    }
  }
}
