package dev.molt.torture.app;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.spring.CacheTags;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.ClearScope;
import dev.molt.spring.InvalidateTags;
import dev.molt.torture.ledger.Row;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** The cached service, written as any application would write it. */
class Catalog {
  private final Database database;

  Catalog(Database database) {
    this.database = database;
  }

  @Cacheable("plain")
  public Row find(int id) {
    return database.find(id);
  }

  @Cacheable(cacheNames = "plain", sync = true)
  public Row findSync(int id) {
    return database.find(id);
  }

  @Cacheable("plain")
  public CompletableFuture<Row> findFuture(int id) {
    return completedFuture(database.find(id));
  }

  @Cacheable("plain")
  public Mono<Row> findMono(int id) {
    return Mono.fromSupplier(() -> database.find(id));
  }

  @CacheableAll("plain")
  public Map<Integer, Row> findAll(Collection<Integer> ids) {
    return database.findAll(ids);
  }

  @CacheEvict(cacheNames = "plain", key = "#id")
  public Row updateAndEvict(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CachePut(cacheNames = "plain", key = "#id")
  public Row updateAndPut(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CachePut(cacheNames = "plain", key = "#result.id()")
  public Row updateAndPutByResult(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CacheEvict(cacheNames = "plain", key = "#id")
  public Mono<Row> updateAndEvictMono(int id) {
    return Mono.fromSupplier(() -> database.update(id, false));
  }

  @CachePut(cacheNames = "plain", key = "#id")
  public CompletableFuture<Row> updateAndPutFuture(int id) {
    return CompletableFuture.supplyAsync(
        () -> database.update(id, false), task -> new Thread(task).start());
  }

  @Cacheable("cleared")
  public Row findCleared(int id) {
    return database.find(id);
  }

  @CacheEvict(cacheNames = "cleared", allEntries = true)
  public Row updateAndClear(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @Cacheable("nested")
  public Row findNested(int id) {
    return database.find(id);
  }

  @CacheEvict(cacheNames = "role", allEntries = true)
  public Row updateAndClearShorterPrefix(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @Cacheable("tagged")
  @CacheTags("'group:' + #id % 64")
  public Row findTagged(int id) {
    return database.find(id);
  }

  @InvalidateTags("'group:' + #id % 64")
  public Row updateAndInvalidateTag(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @Cacheable("scoped")
  public Row findScoped(int id) {
    return database.find(id);
  }

  @CacheEvict(cacheNames = "scoped", key = "#id")
  public Row updateAndEvictScoped(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CacheEvict(cacheNames = "scoped", allEntries = true)
  @ClearScope("tenant")
  public Row updateAndClearScope(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @Cacheable("varied")
  public Row findVaried(int id) {
    return database.find(id);
  }

  @CacheEvict(cacheNames = "varied", key = "#id")
  public Row updateAndEvictVaried(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CachePut(cacheNames = "varied", key = "#id")
  public Row updateAndPutVaried(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @Cacheable("near")
  public Row findNear(int id) {
    return database.find(id);
  }

  @CacheEvict(cacheNames = "near", key = "#id")
  public Row updateAndEvictNear(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CachePut(cacheNames = "near", key = "#id")
  public Row updateAndPutNear(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  @CacheEvict(cacheNames = "near", allEntries = true)
  public Row updateAndClearNear(int id, boolean doomed) {
    return database.update(id, doomed);
  }

  /** A slow load shows whether the TTL counts from the read or from the fill. */
  @Cacheable("brief")
  public Row findBrief(int id) {
    Row row = database.find(id);
    LockSupport.parkNanos(MILLISECONDS.toNanos(id % 2 * 300L));
    return row;
  }
}
