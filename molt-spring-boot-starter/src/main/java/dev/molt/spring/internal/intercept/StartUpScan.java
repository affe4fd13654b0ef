package dev.molt.spring.internal.intercept;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.settings.MoltSettings;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.expression.Expression;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Opens the caches that annotations name, and checks Molt's own annotations. A cache that opened on
 * first use could not store what the transactions of that moment load, as its tokens would be newer
 * than their snapshots.
 */
final class StartUpScan implements SmartInitializingSingleton {
  private static final Logger log = LoggerFactory.getLogger(StartUpScan.class);

  private final Interception interception;
  private final ConfigurableListableBeanFactory beans;
  private final WrongEvicts wrongEvicts = new WrongEvicts();
  private final List<Runnable> openings = new ArrayList<>();

  StartUpScan(Interception interception) {
    this.interception = interception;
    beans = interception.beans;
  }

  @Override
  public void afterSingletonsInstantiated() {
    interception.settle();
    if (interception.managers().isEmpty() && Adoptions.in(beans).rows().isEmpty()) {
      return;
    }
    List<MoltCacheInterceptor> interceptors = interceptors();
    for (String name : beans.getBeanDefinitionNames()) {
      Class<?> exposed = mayBeAdvised(name) ? beans.getType(name, false) : null;
      if (exposed != null) {
        Class<?> target =
            ClassUtils.getUserClass(
                Objects.requireNonNullElse(
                    AutoProxyUtils.determineTargetClass(beans, name), exposed));
        methodsOf(exposed, target).forEach(method -> scan(method, target, interceptors));
      }
    }
    interception.sources.settle();
    wrongEvicts.report(() -> ApplicationClasses.of(beans));
    openings.forEach(Runnable::run);
    openings.clear();
    for (Molt molt : interception.molts()) {
      molt.caches().forEach(cache -> Adapters.engineOf(cache).opened().join());
    }
  }

  /** Most beans exist by now and are no proxies, which spares looking at their methods. */
  private boolean mayBeAdvised(String name) {
    Object bean = beans.getSingleton(name);
    return bean == null
        ? !beans.getBeanDefinition(name).isAbstract()
        : bean instanceof FactoryBean || AopUtils.isAopProxy(bean);
  }

  private List<MoltCacheInterceptor> interceptors() {
    List<MoltCacheInterceptor> own = new ArrayList<>();
    for (CacheAspectSupport aspect :
        beans.getBeansOfType(CacheAspectSupport.class, false, false).values()) {
      if (aspect instanceof MoltCacheInterceptor interceptor) {
        // Spring gives no order to these calls, and repeating this one is harmless.
        interceptor.afterSingletonsInstantiated();
        own.add(interceptor);
      } else {
        log.warn(
            "Cache annotations are run by {}, which Molt cannot replace. Callers that miss together will each load, and @CacheTags and @CacheTtl have no effect. Use @EnableCaching's own proxies.",
            aspect.getClass().getName());
      }
    }
    return own;
  }

  /** A repository's annotations are on an interface that only its proxy has. */
  private static Stream<Method> methodsOf(Class<?> exposed, Class<?> target) {
    Stream<Class<?>> interfaces =
        Proxy.isProxyClass(exposed) ? Stream.of(exposed.getInterfaces()) : Stream.empty();
    return Stream.concat(Stream.of(target), interfaces).flatMap(StartUpScan::methodsOf);
  }

  private static Stream<Method> methodsOf(Class<?> type) {
    try {
      Method[] methods =
          type.isInterface()
              ? type.getMethods()
              : ReflectionUtils.getUniqueDeclaredMethods(
                  type, ReflectionUtils.USER_DECLARED_METHODS);
      return Stream.of(methods)
          .filter(
              method ->
                  !Modifier.isPrivate(method.getModifiers())
                      && !Modifier.isStatic(method.getModifiers()));
    } catch (IllegalStateException | LinkageError missingClass) {
      // Spring could not have proxied it either.
      return Stream.empty();
    }
  }

  private void scan(Method method, Class<?> target, List<MoltCacheInterceptor> interceptors) {
    boolean stores = false;
    for (MoltCacheInterceptor interceptor : interceptors) {
      for (CacheOperation definition : interceptor.definitions(method, target)) {
        CachedMethod described = interception.describe(method, target);
        stores |= !(definition instanceof CacheEvictOperation);

        interception.sources.note(definition, described);
        wrongEvicts.note(
            definition,
            described.method(),
            interceptor.getKeyGenerator().getClass() == SimpleKeyGenerator.class);
        interceptor
            .managerOf(definition)
            .filter(manager -> !isMolts(manager) && !(manager instanceof NoOpCacheManager))
            .ifPresent(foreign -> checkUnscoped(definition, described));
        interceptor
            .managerOf(definition)
            .filter(this::isMolts)
            .ifPresent(manager -> openings.add(() -> open(manager, definition, described)));
      }
    }
    if (CachedMethod.hasMoltAnnotation(method)) {
      check(interception.describe(method, target), stores, interceptors);
    }
  }

  private void checkUnscoped(CacheOperation definition, CachedMethod method) {
    MoltSettings settings = beans.getBeanProvider(MoltSettings.class).getIfAvailable();
    for (String name : definition.getCacheNames()) {
      if (settings != null
          && definition instanceof CacheableOperation
          && settings.forCache(name).protecting().isPresent()) {
        throw method.mistake(
            "the cache '%s' has scopes or secrets that only Molt keeps, but another manager runs it."
                .formatted(name));
      }
      if (settings != null
          && definition instanceof CacheableOperation
          && settings.autoEvicting(name).isPresent()) {
        throw method.mistake(
            "the cache '%s' has auto-evict, but another manager runs it. Set auto-evict=false for it and evict it yourself, or spring.cache.type=none to cache nothing."
                .formatted(name));
      }
    }
  }

  private boolean isMolts(CacheManager manager) {
    return manager instanceof MoltCacheManager
        || manager instanceof CompositeCacheManager
        || Adoptions.in(beans).knows(manager);
  }

  private void open(CacheManager manager, CacheOperation definition, CachedMethod method) {
    for (String name : definition.getCacheNames()) {
      Adoptions.in(beans).checkLeftAlone(manager, name);
      Cache cache = cacheOf(manager, name);
      if (cache != null) {
        Adopted.tell(cache, interception.sources.of(List.of(name)));
        SpringCache own = Adopted.behind(cache, false);
        String scope = method.clearedScope();
        if (own != null
            && scope != null
            && definition instanceof CacheEvictOperation evict
            && evict.isCacheWide()
            && !own.settings().scopes().contains(scope)) {
          throw method.mistake(
              "@ClearScope names '%s', which is no scope of the cache '%s'."
                  .formatted(scope, name));
        }
        if (own != null && !(definition instanceof CacheEvictOperation)) {
          own.engine().allow(method.stored());
        }
      }
    }
  }

  /** An application's override may need a tenant, which start-up does not have. */
  private static @Nullable Cache cacheOf(CacheManager manager, String name) {
    try {
      return manager.getCache(name);
    } catch (RuntimeException e) {
      if (manager instanceof MoltCacheManager) {
        throw e;
      }
      return null;
    }
  }

  private void check(CachedMethod method, boolean stores, List<MoltCacheInterceptor> interceptors) {
    BulkEvict evict = method.bulkEvict();
    if (evict != null) {
      evict
          .cacheNames()
          .forEach(name -> openings.add(() -> interception.cacheOfBulk(name, method)));
      checkKey(evict.key(), "@CacheEvictAll", method, interceptors);
    }
    BulkMethod bulk = method.bulk();
    if (bulk == null) {
      if (!stores && !method.tags().isEmpty()) {
        throw method.mistake(
            "@CacheTags needs @Cacheable or @CachePut, run by @EnableCaching's own proxies. To invalidate tags, use @InvalidateTags.");
      }
      return;
    }
    interception.sources.note(bulk, method);
    wrongEvicts.note(bulk);
    if (!interception.managers().isEmpty()) {
      openings.add(() -> bulk.cacheIn(interception, method));
    }
    checkKey(bulk.key(), "@CacheableAll", method, interceptors);
  }

  private static void checkKey(
      @Nullable Expression key,
      String annotation,
      CachedMethod method,
      List<MoltCacheInterceptor> interceptors) {
    if (key == null
        && interceptors.stream()
            .anyMatch(own -> own.getKeyGenerator().getClass() != SimpleKeyGenerator.class)) {
      throw method.mistake(
          "the application has its own KeyGenerator, so evicts would miss their entries. Give %s the key that the generator makes for one id."
              .formatted(annotation));
    }
  }
}
