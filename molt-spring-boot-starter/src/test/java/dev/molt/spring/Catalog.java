package dev.molt.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A service with each kind of annotated method. The last argument is the method's body. */
class Catalog {
  static final String ITEMS = "items";

  record Item(String id, String name) {}

  /** An entity that gets its id when it is saved. */
  static final class Draft {
    public String id;
  }

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public String find(String id, Supplier<String> body) {
    return body.get();
  }

  @Cacheable(cacheNames = ITEMS, key = "#id", sync = true)
  public String findSync(String id, Supplier<String> body) {
    return body.get();
  }

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public Optional<String> findOptional(String id, Supplier<String> body) {
    return Optional.ofNullable(body.get());
  }

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public Optional<Integer> findNumber(String id, Supplier<Integer> body) {
    return Optional.ofNullable(body.get());
  }

  @Cacheable(cacheNames = ITEMS, key = "#id", unless = "#result.startsWith('private')")
  public String findUnlessPrivate(String id, Supplier<String> body) {
    return body.get();
  }

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public String findOrThrow(String id, Callable<String> body) throws Exception {
    return body.call();
  }

  @Cacheable(
      cacheNames = {"first", "second"},
      key = "#id")
  public String findInTwo(String id, Supplier<String> body) {
    return body.get();
  }

  @Caching(
      cacheable = @Cacheable(cacheNames = ITEMS, key = "#id"),
      put = @CachePut(cacheNames = ITEMS, key = "#id", condition = "#refresh && #result != null"))
  public String findOrRefresh(String id, boolean refresh, Supplier<String> body) {
    return body.get();
  }

  @CachePut(cacheNames = ITEMS, key = "#id", unless = "#result == 'private'")
  public String save(String id, Supplier<String> body) {
    return body.get();
  }

  @CachePut(cacheNames = ITEMS, key = "#result.id")
  public Item create(Supplier<Item> body) {
    return body.get();
  }

  @CachePut(cacheNames = ITEMS, key = "#draft.id")
  public String publish(Draft draft, String id) {
    draft.id = id;
    return "published";
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public void evict(String id) {}

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public void change(String id, Callable<?> body) throws Exception {
    body.call();
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id", beforeInvocation = true)
  public void evictFirst(String id, Runnable body) {
    body.run();
  }

  @CacheEvict(cacheNames = ITEMS, allEntries = true)
  public void clear() {}

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public CompletableFuture<String> findFuture(String id, Supplier<CompletableFuture<String>> body) {
    return body.get();
  }

  @Cacheable(
      cacheNames = {"first", "second"},
      key = "#id")
  public CompletionStage<String> findStageInTwo(String id, Supplier<String> body) {
    return completedFuture(body.get());
  }

  @CachePut(cacheNames = ITEMS, key = "#id")
  public CompletableFuture<String> saveFuture(String id, CompletableFuture<String> body) {
    return body;
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public CompletableFuture<String> changeFuture(String id, CompletableFuture<String> body) {
    return body;
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public Future<String> changePlainFuture(String id, Future<String> body) {
    return body;
  }

  @Cacheable(cacheNames = ITEMS, key = "#id")
  public Mono<String> findMono(String id, Mono<String> body) {
    return body;
  }

  @Cacheable(cacheNames = ITEMS, key = "#id", sync = true)
  public Mono<String> findMonoSync(String id, Mono<String> body) {
    return body;
  }

  @Cacheable(cacheNames = "lists", key = "#id")
  public Flux<List<String>> findFlux(String id, Flux<List<String>> body) {
    return body;
  }

  @CachePut(cacheNames = ITEMS, key = "#id")
  public Mono<String> saveMono(String id, Mono<String> body) {
    return body;
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public Mono<Void> changeMono(String id, Mono<Void> body) {
    return body;
  }

  @CacheEvict(cacheNames = ITEMS, key = "#id")
  public Flux<String> changeFlux(String id, Flux<String> body) {
    return body;
  }

  /** A body for a call that must be a hit. */
  @SuppressWarnings("DoNotCallSuggester") // Passing it as a body is its use.
  static String never() {
    throw new AssertionError("The method ran");
  }
}
