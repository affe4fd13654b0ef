package dev.molt.spring.internal.intercept;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.adapter.Transaction;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.tx.Transactions;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.core.MethodClassKey;
import org.springframework.util.function.SingletonSupplier;

/** What the interceptors of one application context share. */
final class Interception {
  final ConfigurableListableBeanFactory beans;
  final Transactions transactions;
  final Expressions expressions;
  final Sources sources = new Sources();

  private final Map<MethodClassKey, CachedMethod> methods = new ConcurrentHashMap<>();
  private final Supplier<Adoptions> adoptions;

  private volatile @Nullable List<MoltCacheManager> managers;

  Interception(ConfigurableListableBeanFactory beans, Transactions transactions) {
    this.beans = beans;
    this.transactions = transactions;
    expressions = new Expressions(beans);
    adoptions = SingletonSupplier.of(() -> Adoptions.in(beans))::obtain;
  }

  /** Returns the managers that are beans. With none, caching is off or somebody else's. */
  List<MoltCacheManager> managers() {
    List<MoltCacheManager> known = managers;
    if (known == null) {
      beans.getBeanProvider(ManagerProvider.class).ifAvailable(ManagerProvider::provide);
      // A bean that is declared as a CacheManager shows its class only once it exists.
      known =
          beans.getBeansOfType(CacheManager.class, false, true).values().stream()
              .map(Fields::unproxied)
              .filter(MoltCacheManager.class::isInstance)
              .map(MoltCacheManager.class::cast)
              .toList();
    }
    return known;
  }

  /** Returns every Molt that Spring's caches are on. */
  List<Molt> molts() {
    return Stream.concat(
            managers().stream().map(MoltCacheManager::getMolt),
            adoptions.get().molts().values().stream())
        .distinct()
        .toList();
  }

  /** Fixes the managers, once no bean is in creation. */
  void settle() {
    managers = managers();
  }

  CachedMethod describe(Method method, Class<?> targetClass) {
    MethodClassKey key = new MethodClassKey(method, targetClass);
    CachedMethod known = methods.get(key);
    if (known == null) {
      known = CachedMethod.of(method, targetClass, this);
      methods.put(key, known);
    }
    return known;
  }

  Transaction transactionOf(Invoked invoked) {
    return transactions.of(invoked.invocation(), transactions.onThisThread());
  }

  Invoked invoked(MethodInvocation invocation) {
    Object target = Objects.requireNonNull(invocation.getThis());
    CachedMethod method =
        describe(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
    return new Invoked(method, target, invocation);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The future is the result that the caller gets.
  @Nullable Object drive(Advice advice, Invoked invoked) throws Throwable {
    Returned.Kind kind = invoked.method().returned().kind();
    if (kind == Returned.Kind.PUBLISHER) {
      return new ReactiveDriver(transactions, advice, invoked).drive();
    }
    Advice.Run run = advice.start(transactionOf(invoked), Adapters.currentCall(), Map::of);
    try {
      return kind == Returned.Kind.VALUE
          ? BlockingDriver.drive(run, invoked)
          : FutureDriver.drive(run, invoked);
    } catch (ThrowableWrapper wrapper) {
      throw wrapper.getOriginal();
    }
  }
}
