package dev.molt.spring;

import static dev.molt.spring.Instance.PATIENCE;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static dev.molt.spring.Instance.runElsewhere;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** The parts of Spring's caching that an application can replace. */
class OwnConfigurationTest {
  private static final List<String> handled = new CopyOnWriteArrayList<>();
  private static final ThreadLocal<String> region = ThreadLocal.withInitial(() -> "nowhere");
  private static final Instance app =
      Instance.of(fresh())
          .cache("prefixed", c -> c.keyOf(key -> region.get() + "/" + key))
          .start(Custom.class, Finder.class, Shouting.class);

  private final Finder finder = app.bean(Finder.class);
  private final String id = fresh();

  @Configuration(proxyBeanMethods = false)
  @EnableAspectJAutoProxy
  static class Custom implements CachingConfigurer {
    @Override
    public KeyGenerator keyGenerator() {
      return (target, method, arguments) -> region.get() + "/" + arguments[0];
    }

    @Override
    public CacheErrorHandler errorHandler() {
      return new SimpleCacheErrorHandler() {
        @Override
        public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
          handled.add(cache.getName() + ": " + failure.getMessage());
        }
      };
    }

    @Bean
    KeyGenerator reversed() {
      return (target, method, arguments) ->
          new StringBuilder((String) arguments[0]).reverse().toString();
    }

    @Bean
    CacheResolver byArgument(MoltCacheManager manager) {
      return call -> List.of(manager.getCache((String) call.getArgs()[0]));
    }

    @Bean
    CacheManager local() {
      return new ConcurrentMapCacheManager() {
        @Override
        protected Cache createConcurrentMapCache(String name) {
          return new ConcurrentMapCache(name) {
            @Override
            protected Object lookup(Object key) {
              if (name.equals("broken")) {
                throw new IllegalStateException("out of order");
              }
              return super.lookup(key);
            }
          };
        }
      };
    }
  }

  @Aspect
  static class Shouting {
    @Around("execution(* shouted(..))")
    public Object shout(ProceedingJoinPoint call) throws Throwable {
      return ((Mono<?>) call.proceed()).map(value -> value + "!");
    }
  }

  static class Finder {
    @Cacheable("generated")
    public Mono<String> generated(String id, Mono<String> body) {
      return body;
    }

    @Cacheable(cacheNames = "prefixed", key = "#id")
    public Mono<String> prefixed(String id) {
      return Mono.just(fresh());
    }

    @Cacheable("generated")
    public Mono<String> shouted(String id) {
      return Mono.just("hello");
    }

    @Cacheable(cacheNames = "generated", keyGenerator = "reversed")
    public String named(String id) {
      return "named";
    }

    @Cacheable(cacheResolver = "byArgument", key = "'key'")
    public String resolved(String cache, Supplier<String> body) {
      return body.get();
    }

    @Cacheable(cacheNames = "broken", cacheManager = "local")
    public String broken(String id) {
      return "loaded";
    }

    @Caching(
        cacheable = {
          @Cacheable(cacheNames = "near", cacheManager = "local", key = "#id"),
          @Cacheable(cacheNames = "far", key = "#id")
        })
    public String mixed(String id, Supplier<String> body) {
      return body.get();
    }
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @Test
  void keyGeneratorsRunOnTheCallingThread() {
    region.set("north");
    try {
      finder.generated(id, Mono.just("value")).subscribeOn(Schedulers.parallel()).block();
    } finally {
      region.remove();
    }
    assertThat(app.stored("generated", "north/" + id)).isEqualTo("value");
    finder.named("abc");
    assertThat(app.stored("generated", "cba")).isEqualTo("named");
  }

  @Test
  void aCachesKeyFunctionRunsOnTheCallingThread() {
    Function<String, String> findIn =
        name -> {
          region.set(name);
          try {
            return finder.prefixed(id).subscribeOn(Schedulers.parallel()).block();
          } finally {
            region.remove();
          }
        };
    assertThat(findIn.apply("north"))
        .isNotEqualTo(findIn.apply("south"))
        .isEqualTo(findIn.apply("north"));
  }

  @Test
  void aResolversCachesGetTheLeaseToo() {
    CompletableFuture<String> value = new CompletableFuture<>();
    List<CompletableFuture<String>> callers =
        IntStream.range(0, 3)
            .mapToObj(i -> inBackground(() -> finder.resolved(id, () -> value.join() + i)))
            .toList();
    eventually(() -> app.count(id, CacheEvent.WAIT) == 2);
    value.complete("value");
    assertThat(callers.stream().map(CompletableFuture::join).distinct()).hasSize(1);
  }

  @Test
  void anErrorHandlerSeesOtherManagersErrorsAndNeverTheMethods() {
    handled.clear();
    assertThat(finder.broken(id)).isEqualTo("loaded");
    StepVerifier.create(finder.generated(id, Mono.error(new IllegalStateException("source"))))
        .expectErrorMessage("source")
        .verify(PATIENCE);
    assertThat(handled).containsExactly("broken: out of order");
  }

  @Test
  void besideAnotherManagersCacheMoltsIsFilledAndFenced() {
    finder.mixed(id, () -> "value");
    assertThat(app.stored("far", id)).isEqualTo("value");
    String raced = fresh();
    finder.mixed(
        raced,
        () -> {
          runElsewhere(() -> app.cache("far").evict(raced));
          return "old";
        });
    assertThat(app.stored("far", raced)).isNull();
  }

  @Test
  void anAspectInsideTheCacheRunsOnMoltsThreadToo() {
    assertThat(finder.shouted(id).block()).isEqualTo("hello!");
    assertThat(app.stored("generated", "nowhere/" + id)).isEqualTo("hello!");
  }
}
