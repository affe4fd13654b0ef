package dev.molt.spring.internal.cache;

import dev.molt.Adapters;
import dev.molt.MoltCache;
import dev.molt.adapter.ValueSpec;
import dev.molt.spring.internal.tx.Transactions;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Gives Molt's caches the transactions and the scope resolvers of an application context.
 *
 * @param <R> the resolvers, whose public type depends on this package
 */
public final class SpringCaches<R> {
  /** Asks a resolver for a subscriber's value of a scope. */
  public interface ForSubscriber<R> {
    @Nullable String resolve(R resolver, String name, Map<Object, Object> context);
  }

  private final Supplier<Transactions> transactions;
  private final Supplier<List<R>> resolvers;
  private final BiFunction<R, String, @Nullable String> onThread;
  private final ForSubscriber<R> forSubscriber;

  /** Looks the beans up late, because a resolver may depend on a bean that uses a cache. */
  public SpringCaches(
      BeanFactory beans,
      Class<R> type,
      BiFunction<R, String, @Nullable String> onThread,
      ForSubscriber<R> forSubscriber) {
    transactions =
        SingletonSupplier.of(
                () ->
                    beans.getBeanProvider(Transactions.class).getIfAvailable(Transactions::create))
            ::obtain;
    resolvers =
        SingletonSupplier.of(() -> beans.getBeanProvider(type).orderedStream().toList())::obtain;
    this.onThread = onThread;
    this.forSubscriber = forSubscriber;
  }

  public Transactions transactions() {
    return transactions.get();
  }

  public SpringCache of(MoltCache<Object, Object> cache) {
    List<String> names =
        Stream.concat(cache.settings().scopes().stream(), cache.settings().variants().stream())
            .toList();
    return new SpringCache(
        cache,
        new Scopes(names, this::ask),
        transactions,
        new ValueSpec(Adapters.engineOf(cache).traits().type(), null, false));
  }

  private @Nullable String ask(String name, @Nullable Map<Object, Object> context) {
    for (R one : resolvers.get()) {
      String value =
          context == null ? onThread.apply(one, name) : forSubscriber.resolve(one, name, context);
      if (StringUtils.hasText(value)) {
        return value;
      }
    }
    return null;
  }
}
