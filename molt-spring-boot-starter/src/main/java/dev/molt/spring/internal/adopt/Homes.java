package dev.molt.spring.internal.adopt;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.spring.internal.adopt.Opener.Connected;
import dev.molt.spring.internal.adopt.Opener.Home;
import dev.molt.spring.internal.adopt.Opener.None;
import dev.molt.spring.internal.connection.ApplicationRedis;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.settings.MoltSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Gives each manager a Molt on its own connection factory's server. The application's main manager
 * shares the {@code Molt} bean, and each other one has a Molt to itself.
 *
 * <p>No lock is held while beans are looked up, since a bean that is being made may use a cache.
 */
final class Homes {
  private static final String MOLT_BEAN = "molt";

  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  private final Function<ExistingCaching, Molt> molts;
  private final Map<AdoptedManager, Home> homes = new ConcurrentHashMap<>();
  private final Set<Molt> own = ConcurrentHashMap.newKeySet();
  private final AtomicReference<ExistingCaching> existing = new AtomicReference<>();
  private final AtomicReference<AdoptedManager> onBean = new AtomicReference<>();
  private final AtomicReference<RedisConnectionFactory> standIn = new AtomicReference<>();

  Homes(ConfigurableApplicationContext context, Function<ExistingCaching, Molt> molts) {
    this.context = context;
    this.molts = molts;
    beans = context.getBeanFactory();
  }

  /** Returns the application's factory, or one that is never started. */
  RedisConnectionFactory factoryOrStandIn() {
    return new ApplicationRedis(context)
        .mainFactory()
        .map(RedisConnectionFactory.class::cast)
        .orElseGet(() -> standIn.updateAndGet(none -> new LettuceConnectionFactory()));
  }

  /** Runs once, when the {@code Molt} bean is made. */
  ExistingCaching existing(Optional<AdoptedManager> manager) {
    manager.ifPresent(onBean::set);
    ExistingCaching found =
        manager
            .map(it -> it.configuration.existing(hasPlainKeys(it) ? it.factory() : null))
            .orElseGet(() -> ExistingCaching.none(null));
    existing.set(found);
    return found;
  }

  private boolean hasPlainKeys(AdoptedManager manager) {
    return standIn.get() == null || !standIn.get().equals(manager.factory());
  }

  /** Returns the Molts that have caches in place so far, and makes none. */
  List<Molt> inUse() {
    return homes.values().stream()
        .filter(Connected.class::isInstance)
        .map(home -> ((Connected) home).molt())
        .toList();
  }

  boolean isOn(AdoptedManager manager, Molt molt) {
    boolean isBean =
        beans.containsSingleton(MOLT_BEAN) && molt.equals(beans.getSingleton(MOLT_BEAN));
    return isBean
        ? manager.equals(onBean.get())
        : homes.get(manager) instanceof Connected home && home.molt().equals(molt);
  }

  /** {@code boots} says that the manager is Boot's, or stands in for that. */
  Home of(AdoptedManager manager, boolean boots) {
    Home known = homes.get(manager);
    if (known != null) {
      return known;
    }
    Home found = find(manager, boots);
    Home first = homes.putIfAbsent(manager, found);
    if (first != null) {
      close(found);
    }
    return first == null ? found : first;
  }

  private Home find(AdoptedManager manager, boolean boots) {
    Object factory = manager.factory();
    if (factory == null) {
      return new None("it has a RedisCacheWriter of its own");
    }
    ApplicationRedis redis = new ApplicationRedis(context);
    Optional<String> obstacle =
        hasPlainKeys(manager) ? redis.obstacleIn(factory) : Optional.empty();
    boolean hasUrl = beans.getBean(MoltSettings.class).get("redis.url").isPresent();
    boolean main = boots || isMain(manager);
    if (obstacle.isPresent() && !(main && hasUrl)) {
      return new None(obstacle.get());
    }
    boolean sameServer =
        hasUrl ? obstacle.isPresent() : redis.mainFactory().filter(factory::equals).isPresent();
    Connected home = boots || (main && sameServer) ? onBean(manager, boots) : onOwn(factory);
    if (home.hasPlainKeys()) {
      // An instance that only invalidates tags opens no cache.
      Adapters.engineOf(home.molt()).reachInPlace();
    }
    return home;
  }

  private boolean isMain(AdoptedManager manager) {
    return ManagerBeans.hasStartersMolt(beans)
        && ManagerBeans.declaredMolt(beans).isEmpty()
        && ManagerBeans.isDefault(beans, manager.name);
  }

  private Connected onBean(AdoptedManager manager, boolean boots) {
    Molt molt = beans.getBean(MOLT_BEAN, Molt.class);
    onBean.set(manager);
    // Whatever uses the manager is closed before its Molt.
    beans.registerDependentBean(MOLT_BEAN, manager.name);
    return new Connected(
        molt, Objects.requireNonNull(existing.get()), boots, hasPlainKeys(manager));
  }

  private Connected onOwn(Object factory) {
    ExistingCaching none = ExistingCaching.none(factory);
    Molt molt = molts.apply(none);
    own.add(molt);
    return new Connected(molt, none, false, true);
  }

  void close(AdoptedManager manager) {
    Optional.ofNullable(homes.remove(manager)).ifPresent(this::close);
  }

  private void close(Home home) {
    if (home instanceof Connected connected && own.remove(connected.molt())) {
      connected.molt().close();
    }
  }
}
