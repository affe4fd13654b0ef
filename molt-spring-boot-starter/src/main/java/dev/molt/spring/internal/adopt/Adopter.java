package dev.molt.spring.internal.adopt;

import dev.molt.Molt;
import dev.molt.spring.ScopeResolver;
import dev.molt.spring.internal.adopt.Opener.Connected;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.cache.SpringCaches;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.existing.BootsManager;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.settings.MoltSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.AbstractCacheResolver;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.PriorityOrdered;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Finds every {@link RedisCacheManager} of a context, before the application can use it. */
public final class Adopter
    implements Adoptions, BeanPostProcessor, PriorityOrdered, DisposableBean {
  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  private final Homes homes;
  private final OwnTemplates templates;
  private final SpringCaches<?> springCaches;
  private final List<AdoptedManager> managers = new CopyOnWriteArrayList<>();

  /** Takes what builds a Molt with the application's properties. */
  public Adopter(ConfigurableApplicationContext context, Function<ExistingCaching, Molt> molts) {
    this.context = context;
    beans = context.getBeanFactory();
    homes = new Homes(context, molts);
    templates = new OwnTemplates(homes::inUse);
    springCaches =
        new SpringCaches<>(
            beans, ScopeResolver.class, ScopeResolver::resolve, ScopeResolver::resolve);
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    find(name, bean);
    return bean;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof RedisConnectionFactory factory && !AopUtils.isAopProxy(bean)) {
      templates.add(factory);
    }
    return bean;
  }

  /** Returns what follows the connection factories through a stop and a start. */
  public SmartLifecycle templates() {
    return templates;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  private void find(String name, Object bean) {
    Object target = AopProxyUtils.getSingletonTarget(bean);
    if (target != null) {
      find(name, target);
    } else if (bean instanceof RedisCacheManager manager && !AopUtils.isAopProxy(bean)) {
      adopt(name, manager, ManagerBeans.isBoots(beans, name, "Redis"));
    } else if (bean instanceof CompositeCacheManager) {
      List<?> parts = (List<?>) Fields.read(bean, CompositeCacheManager.class, "cacheManagers");
      for (int i = 0; i < parts.size(); i++) {
        find(name + '[' + i + ']', parts.get(i));
      }
    } else if (bean instanceof TransactionAwareCacheManagerProxy) {
      find(name, Fields.read(bean, TransactionAwareCacheManagerProxy.class, "targetCacheManager"));
    } else if (bean instanceof AbstractCacheResolver resolver) {
      Optional.ofNullable(new DirectFieldAccessor(resolver).getPropertyValue("cacheManager"))
          .ifPresent(manager -> find(name, manager));
    }
  }

  private synchronized AdoptedManager adopt(String name, RedisCacheManager manager, boolean boots) {
    for (AdoptedManager known : managers) {
      if (known.manager.equals(manager)) {
        return known;
      }
    }
    Supplier<MoltSettings> settings = () -> beans.getBean(MoltSettings.class);
    Function<AdoptedManager, Opener> opener =
        own ->
            new Opener(
                own.configuration,
                () -> homes.of(own, boots),
                settings,
                springCaches,
                () -> templates.hears(own.factory()));
    AdoptedManager adopted = new AdoptedManager(name, manager, boots, opener);
    // A bean of a narrower scope is made again, and its caches must not keep the old configuration.
    List<AdoptedManager> replaced = managers.stream().filter(old -> old.name.equals(name)).toList();
    managers.removeAll(replaced);
    replaced.forEach(homes::close);
    managers.add(adopted);
    if (adopted.factory() != null) {
      adopted.install();
    }
    return adopted;
  }

  @Override
  public void search() {
    beans.getBeansOfType(CacheManager.class, false, true).forEach(this::find);
    for (CacheAspectSupport aspect :
        beans.getBeansOfType(CacheAspectSupport.class, false, false).values()) {
      Optional.ofNullable(aspect.getCacheResolver())
          .ifPresent(resolver -> find("cachingConfigurer", resolver));
    }
  }

  /**
   * Returns what the {@code Molt} bean takes over: Boot's manager, or the one that Boot would have
   * made.
   */
  public ExistingCaching existing() {
    return homes.existing(takenOver());
  }

  private Optional<AdoptedManager> takenOver() {
    if (ManagerBeans.isBoots(beans, ManagerBeans.BOOTS, "Redis")) {
      find(ManagerBeans.BOOTS, beans.getBean(ManagerBeans.BOOTS));
      return managers.stream().filter(one -> one.name.equals(ManagerBeans.BOOTS)).findFirst();
    }
    return ManagerBeans.declaredMolt(beans)
        .map(name -> adopt(name, BootsManager.build(context, homes.factoryOrStandIn()), true));
  }

  @Override
  public Map<String, Molt> molts() {
    Map<String, Molt> molts = new LinkedHashMap<>();
    for (AdoptedManager manager : managers) {
      if (manager.opener.home() instanceof Connected home) {
        molts.put(manager.name, home.molt());
      }
    }
    return molts;
  }

  @Override
  public Optional<CacheManager> managerOn(Molt molt) {
    return managers.stream()
        .filter(manager -> homes.isOn(manager, molt))
        .<CacheManager>map(manager -> manager.manager)
        .findFirst();
  }

  @Override
  public boolean knows(CacheManager manager) {
    return managers.stream().anyMatch(known -> known.manager.equals(manager));
  }

  @Override
  public void checkLeftAlone(CacheManager manager, String cache) {
    for (AdoptedManager known : managers) {
      if (known.manager.equals(manager) && known.opener.home() instanceof Opener.None none) {
        known.opener.leave(cache, none.why(), true);
      }
    }
  }

  @Override
  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (AdoptedManager manager : managers) {
      if (manager.opener.home() instanceof Opener.None none) {
        rows.add(Row.leftAlone(manager.name, none.why()));
      } else {
        List<Row> own = manager.rows();
        rows.addAll(
            own.isEmpty()
                ? List.of(new Row(manager.name, Row.ALL, true, "", "", "it has no caches yet"))
                : own);
      }
    }
    return rows;
  }

  @Override
  public void destroy() {
    managers.forEach(homes::close);
  }
}
