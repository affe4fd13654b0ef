package dev.molt.spring.internal.intercept;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Source;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.SpringCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** One call of a method that has {@link CacheEvictAll}. */
final class BulkEvictAdvice implements Advice {
  /** One of Molt's caches, with the scopes of the call. */
  private record Scoped(SpringCache cache, Map<String, String> scopeValues) {
    Scoped refined(Supplier<Map<Object, Object>> subscriber) {
      Scoped refined = new Scoped(cache, cache.scopes().refine(scopeValues, subscriber));
      // A missing scope is refused before the method has changed anything.
      if (!cache.settings().scopes().isEmpty()) {
        cache.engine().key("", refined.scopeValues, List.of());
      }
      return refined;
    }

    /** A clear would lose a store's data, so a store's keys are evicted however many they are. */
    List<Change> evictions(List<Object> keys) {
      CacheEngine engine = cache.engine();
      return keys.size() > CacheEngine.MOST_KEYS && engine.source() == Source.LOADER
          ? List.of(clearing())
          : keys.stream()
              .map(key -> engine.eviction(engine.key(key, scopeValues, List.of())))
              .toList();
    }

    Change clearing() {
      return cache.engine().clearing(scopeValues);
    }
  }

  private final Invoked invoked;
  private final BulkEvict evict;
  private final Expressions expressions;
  private final List<Scoped> own = new ArrayList<>(1);
  private final List<Cache> leftAlone = new ArrayList<>(0);

  /** Copied before the method, which may empty the collection that it is given. */
  private final List<Object> givenIds;

  private BulkEvictAdvice(Invoked invoked, Interception interception) {
    this.invoked = invoked;
    evict = Objects.requireNonNull(invoked.method().bulkEvict());
    expressions = interception.expressions;
    for (String name : evict.cacheNames()) {
      Cache cache = interception.cacheOfBulk(name, invoked.method());
      SpringCache molts = cache == null ? null : Adopted.behind(cache, true);
      if (molts != null) {
        own.add(new Scoped(molts, molts.scopes().onThisThread()));
      } else if (cache != null) {
        leftAlone.add(cache);
      }
    }
    givenIds = needsResult() ? List.of() : evict.idsOf(invoked, expressions, Expressions.NO_RESULT);
  }

  static @Nullable Object intercept(Interception interception, MethodInvocation invocation)
      throws Throwable {
    Invoked invoked = interception.invoked(invocation);
    return interception.drive(new BulkEvictAdvice(invoked, interception), invoked);
  }

  @Override
  public boolean needsResult() {
    return evict.needsResult();
  }

  private List<Object> keysOf(List<Object> ids) {
    return ids.stream().map(id -> evict.keyOf(id, invoked, expressions)).toList();
  }

  @Override
  public Run start(
      Transaction transaction, SourceCall around, Supplier<Map<Object, Object>> subscriber) {
    List<Scoped> caches = own.stream().map(cache -> cache.refined(subscriber)).toList();
    return new Run(transaction, around) {
      @Override
      CompletableFuture<?> returned(
          @Nullable Object value, @Nullable Object result, boolean mayEncode) {
        try {
          List<Object> keys =
              keysOf(
                  BulkEvictAdvice.this.needsResult()
                      ? evict.idsOf(invoked, expressions, value)
                      : givenIds);
          caches.forEach(cache -> cache.evictions(keys).forEach(call::thenSubmit));
          leftAlone.forEach(cache -> keys.forEach(cache::evict));
        } catch (RuntimeException failure) {
          // The method has done its work all the same.
          var unused = invalidateAnyway(true);
          throw failure;
        }
        return call.returned(value, mayEncode);
      }

      @Override
      public List<Change> known() {
        return withoutResult().orElse(List.of());
      }

      @Override
      public List<Change> covering() {
        return withoutResult().orElseGet(() -> caches.stream().map(Scoped::clearing).toList());
      }

      @Override
      public boolean needsResult() {
        return !caches.isEmpty() && withoutResult().isEmpty();
      }

      private Optional<List<Change>> withoutResult() {
        if (evict.needsResult()) {
          return Optional.empty();
        }
        try {
          List<Object> keys = keysOf(givenIds);
          return Optional.of(
              caches.stream().flatMap(cache -> cache.evictions(keys).stream()).toList());
        } catch (RuntimeException notYetKnown) {
          return Optional.empty();
        }
      }
    };
  }
}
