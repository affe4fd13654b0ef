package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Source;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.SpringCache;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.util.StringUtils;

/**
 * Runs the methods whose caches are all Molt's, and leaves the others to Spring. Spring's own flow
 * tells a cache nothing when a method throws or {@code unless} vetoes, so it cannot hold a lease.
 * Resolvers, key generators and expressions are still Spring's.
 */
@SuppressWarnings("serial") // As with Spring's, its parts are beans that cannot be serialized.
final class MoltCacheInterceptor extends CacheInterceptor {
  private final Interception interception;
  private final Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();
  private volatile boolean active;

  /** What is the same at each call of a method. */
  private record Plan(
      CachedMethod method,
      List<CacheOperationMetadata> metadata,
      List<CacheOperation> definitions) {}

  MoltCacheInterceptor(CacheInterceptor original, Interception interception) {
    this.interception = interception;
    // The original resolves these late, as they may be beans that are not ready.
    configure(
        original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
    setCacheOperationSource(original.getCacheOperationSource());
    setBeanFactory(interception.beans);
  }

  @Override
  public void afterSingletonsInstantiated() {
    super.afterSingletonsInstantiated();
    active = !interception.managers().isEmpty();
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    if (!active) {
      return super.invoke(invocation);
    }
    Object target = Objects.requireNonNull(invocation.getThis());
    Plan plan = planOf(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
    Invoked invoked = new Invoked(plan.method, target, invocation);
    Operation[] operations = new Operation[plan.definitions.size()];
    for (int i = 0; i < operations.length; i++) {
      CacheOperation definition = plan.definitions.get(i);
      Operation operation = new Operation(plan.metadata.get(i), invocation.getArguments(), target);

      // A manager's override may have given another cache for this name than at start-up.
      Source source = interception.sources.of(definition.getCacheNames());
      for (Cache cache : operation.resolved()) {
        SpringCache own = Adopted.behind(cache, definition instanceof CacheEvictOperation);
        if (own == null || own.engine().source().compareTo(source) < 0) {
          Adopted.tell(cache, source);
          own = Adopted.behind(cache, definition instanceof CacheEvictOperation);
        }
        if (own == null) {
          return leaveToSpring(invoked, cache);
        }
        operation.caches.add(own);
      }
      operations[i] = operation;
    }
    return operations.length == 1 && LoneRead.fits(invoked, operations[0])
        ? LoneRead.run(invoked, operations[0], interception)
        : interception.drive(new CacheAdvice(invoked, List.of(operations), interception), invoked);
  }

  private Plan planOf(Method method, Class<?> targetClass) {
    MethodClassKey key = new MethodClassKey(method, targetClass);
    Plan plan = plans.get(key);
    if (plan == null) {
      List<CacheOperation> definitions = List.copyOf(definitions(method, targetClass));
      plan =
          new Plan(
              interception.describe(method, targetClass),
              definitions.stream()
                  .map(one -> getCacheOperationMetadata(one, method, targetClass))
                  .toList(),
              definitions);
      plans.put(key, plan);
    }
    return plan;
  }

  private @Nullable Object leaveToSpring(Invoked invoked, Cache foreign) throws Throwable {
    if (!invoked.method().tags().isEmpty() || invoked.method().ttl() != null) {
      throw invoked
          .method()
          .mistake(
              "@CacheTags and @CacheTtl need Molt's caches alone, and '%s' is a %s."
                  .formatted(foreign.getName(), foreign.getClass().getName()));
    }
    return super.invoke(invoked.invocation());
  }

  Collection<CacheOperation> definitions(Method method, Class<?> targetClass) {
    CacheOperationSource source = getCacheOperationSource();
    Collection<CacheOperation> found =
        source == null ? null : source.getCacheOperations(method, targetClass);
    return found == null ? List.of() : found;
  }

  /** Returns the manager of an annotation's caches, unless a resolver decides at each call. */
  Optional<CacheManager> managerOf(CacheOperation definition) {
    if (StringUtils.hasText(definition.getCacheResolver())) {
      return Optional.empty();
    }
    if (StringUtils.hasText(definition.getCacheManager())) {
      try {
        return Optional.of(getBean(definition.getCacheManager(), CacheManager.class));
      } catch (NoSuchBeanDefinitionException e) {
        return Optional.empty(); // Spring reports it if the method is ever called.
      }
    }
    return getCacheResolver() instanceof SimpleCacheResolver simple
            && simple.getClass() == SimpleCacheResolver.class
        ? Optional.of(simple.getCacheManager())
        : Optional.empty();
  }

  /** One of Spring's annotations on one call. Spring evaluates its expressions. */
  final class Operation extends CacheOperationContext {
    final List<SpringCache> caches = new ArrayList<>(1);

    Operation(CacheOperationMetadata metadata, Object[] arguments, Object target) {
      super(metadata, arguments, target);
    }

    CacheOperation definition() {
      return getOperation();
    }

    Collection<? extends Cache> resolved() {
      return getCaches();
    }

    /** Evaluates {@code condition}, once. */
    boolean applies(@Nullable Object result) {
      return isConditionPassing(result);
    }

    void passOver() {
      caches.forEach(cache -> cache.engine().passedOver("its condition is false"));
    }

    /** Evaluates {@code unless}. */
    boolean allowsStoring(@Nullable Object value) {
      return canPutToCache(value);
    }

    boolean needsResult() {
      return Expressions.needsResult(definition().getKey())
          || Expressions.needsResult(definition().getCondition());
    }

    /** Evaluates {@code key}, or asks the key generator. */
    Object key(@Nullable Object result) {
      Object key = generateKey(result);
      if (key == null) {
        throw new IllegalArgumentException(
            "Null key returned for cache operation [%s]. Named parameters need the compiler's -parameters flag."
                .formatted(getOperation()));
      }
      return key;
    }
  }
}
