package dev.molt.spring.internal.intercept;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.ValueSpec;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.compat.ClassPath;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.intercept.MoltCacheInterceptor.Operation;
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
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.MethodClassKey;
import org.springframework.core.task.TaskDecorator;
import org.springframework.expression.Expression;
import org.springframework.util.function.SingletonSupplier;

/** What the interceptors of one application context share. */
final class Interception implements DisposableBean {
  final ConfigurableListableBeanFactory beans;
  final Transactions transactions;
  final Expressions expressions;
  final Sources sources = new Sources();

  private final Map<MethodClassKey, CachedMethod> methods = new ConcurrentHashMap<>();
  private final Supplier<Adoptions> adoptions;

  private final Runnable unhook =
      ClassPath.has("reactor.core.publisher.Flux") ? Carrying.hookSchedulers() : () -> {};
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

  /**
   * Returns a cache of Molt's one or primary manager, or else of the application's. With no manager
   * it is null.
   */
  @Nullable Cache cacheOfBulk(String name, CachedMethod method) {
    CacheManager manager =
        managers().isEmpty()
            ? beans.getBeanProvider(CacheManager.class).getIfAvailable()
            : managers().size() == 1 ? managers().get(0) : beans.getBean(MoltCacheManager.class);
    Cache cache = manager == null ? null : manager.getCache(name);
    if (manager != null && cache == null) {
      throw method.mistake(
          "there is no cache '%s'. The caches are fixed: %s."
              .formatted(name, manager.getCacheNames()));
    }
    return cache;
  }

  @Override
  public void destroy() {
    unhook.run();
  }

  /** Returns a task with the context that the application gives its asynchronous work. */
  Runnable decorated(Runnable task) {
    Runnable carried = task;
    for (TaskDecorator decorator :
        beans.getBeanProvider(TaskDecorator.class).orderedStream().toList()) {
      carried = decorator.decorate(carried);
    }
    return carried;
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

  Target targetOf(Invoked invoked, Operation operation, SpringCache cache) {
    CachedMethod method = invoked.method();
    if (!(operation.definition() instanceof CacheEvictOperation)) {
      cache.engine().allow(method.stored());
    }
    boolean tagsValue =
        !method.valueTags().isEmpty()
            && (operation.definition() instanceof CacheableOperation
                || sources.hasValueTags(operation.definition().getCacheNames()));
    ValueSpec spec =
        method.specIn(
            cache,
            sources.usesAsStore(method, cache.engine().source()),
            tagsValue
                ? (key, value) -> expressions.tags(method.valueTags(), invoked, Map.of(), value)
                : null);
    return new Target(operation, cache, spec, cache.scopes().onThisThread(), method.clearedScope());
  }

  /** Returns the tags that follow from a read's key. */
  List<String> tagsOf(Invoked invoked) {
    return tagsOf(invoked.method().keyTags(), invoked, Expressions.NO_RESULT);
  }

  /**
   * A put's tags of {@code #result} stand for its readers' tags of the key, unless those tag their
   * values.
   */
  List<String> tagsOf(Invoked invoked, Target put, @Nullable Object result) {
    return tagsOf(
        put.spec().tags() == null ? invoked.method().tags() : invoked.method().keyTags(),
        invoked,
        result);
  }

  private List<String> tagsOf(List<Expression> tags, Invoked invoked, @Nullable Object result) {
    return tags.isEmpty() ? List.of() : expressions.tags(tags, invoked, Map.of(), result);
  }

  Invoked invoked(MethodInvocation invocation) {
    Object target = Objects.requireNonNull(invocation.getThis());
    CachedMethod method =
        describe(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
    return new Invoked(method, target, invocation);
  }

  @Nullable Object drive(Advice advice, Invoked invoked) throws Throwable {
    return invoked.method().returned().kind() == Returned.Kind.PUBLISHER
        ? new ReactiveDriver(transactions, advice, invoked).drive()
        : drive(advice, invoked, transactionOf(invoked));
  }

  /** Runs a method that is no publisher. */
  @SuppressWarnings("FutureReturnValueIgnored") // The future is the result that the caller gets.
  @Nullable Object drive(Advice advice, Invoked invoked, Transaction transaction) throws Throwable {
    Advice.Run run = advice.start(transaction, Adapters.currentCall(), Map::of);

    try {
      return invoked.method().returned().kind() == Returned.Kind.VALUE
          ? BlockingDriver.drive(run, invoked)
          : FutureDriver.drive(run, invoked);
    } catch (ThrowableWrapper wrapper) {
      throw wrapper.getOriginal();
    }
  }
}
