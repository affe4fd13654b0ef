package dev.molt.torture.app;

import dev.molt.torture.ledger.Row;
import dev.molt.torture.ledger.Table;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Reads and writes a row in one of the ways that its table has, chosen at random. */
final class Calls {
  private final Catalog catalog;
  private final Database database;
  private final Tenants tenants;
  private final CacheManager caches;
  private final boolean blockingOnly;
  private final boolean autoEvict;
  private final SplittableRandom random;

  Calls(BeanFactory beans, SplittableRandom random) {
    this.random = random;
    catalog = beans.getBean(Catalog.class);
    database = beans.getBean(Database.class);
    tenants = beans.getBean(Tenants.class);
    caches = beans.getBean(CacheManager.class);
    blockingOnly = beans.getBean(Assignment.class).isPlainProcess();
    autoEvict = beans.getBean(Assignment.class).autoEvict();
  }

  /** Draws whether the next read of the row is a {@link #getThenPut}. */
  boolean drawsBareRead(int id) {
    return (Table.of(id) == Table.PLAIN || Table.of(id).isOnlyCleared()) && random.nextInt(10) == 0;
  }

  private Cache cacheOf(int id) {
    return Objects.requireNonNull(caches.getCache(Table.of(id).cache()));
  }

  Row find(int id) {
    return switch (Table.of(id)) {
      case PLAIN -> findPlain(id);
      case CLEARED -> catalog.findCleared(id);
      case NESTED -> catalog.findNested(id);
      case TAGGED -> catalog.findTagged(id);
      case SCOPED -> tenants.asOwnerOf(id, () -> catalog.findScoped(id));
      case VARIED -> catalog.findVaried(id);
      case NEAR -> catalog.findNear(id);
      case BRIEF -> catalog.findBrief(id);
      case ENTITY, REACTIVE, MAPPED ->
          throw new IllegalArgumentException("Row " + id + " has a client of its own");
    };
  }

  Row update(int id, boolean doomed) {
    if (autoEvict) {
      return database.update(id, doomed);
    }
    int dice = random.nextInt(100);
    return switch (Table.of(id)) {
      case PLAIN -> updatePlain(id, doomed);
      case CLEARED -> catalog.updateAndClear(id, doomed);
      case NESTED -> catalog.updateAndClearShorterPrefix(id, doomed);
      case TAGGED -> catalog.updateAndInvalidateTag(id, doomed);
      case SCOPED ->
          tenants.asOwnerOf(
              id,
              () ->
                  dice < 80
                      ? catalog.updateAndEvictScoped(id, doomed)
                      : catalog.updateAndClearScope(id, doomed));
      case VARIED ->
          dice < 70
              ? catalog.updateAndEvictVaried(id, doomed)
              : catalog.updateAndPutVaried(id, doomed);
      case NEAR ->
          dice < 1
              ? catalog.updateAndClearNear(id, doomed)
              : dice < 60
                  ? catalog.updateAndEvictNear(id, doomed)
                  : catalog.updateAndPutNear(id, doomed);
      case BRIEF -> database.update(id, doomed);
      case ENTITY, REACTIVE, MAPPED ->
          throw new IllegalArgumentException("Row " + id + " has a client of its own");
    };
  }

  void evictPlain(int id) {
    if (!autoEvict) {
      cacheOf(id).evict(id);
    }
  }

  private Row findPlain(int id) {
    return switch (random.nextInt(9)) {
      case 0, 1 -> catalog.findSync(id);
      case 2 -> blockingOnly ? catalog.find(id) : join(catalog.findFuture(id));
      case 3 -> mayChangeThreads() ? join(catalog.findMono(id).toFuture()) : catalog.find(id);
      default -> catalog.find(id);
    };
  }

  Row getThenPut(int id) {
    Row row = cacheOf(id).get(id, Row.class);
    if (row == null) {
      row = database.find(id);
      cacheOf(id).put(id, row);
    }
    return row;
  }

  private Row updatePlain(int id, boolean doomed) {
    return switch (random.nextInt(!doomed && mayChangeThreads() ? 7 : 5)) {
      case 0, 1 -> catalog.updateAndEvict(id, doomed);
      case 2, 3 -> catalog.updateAndPut(id, doomed);
      case 4 -> catalog.updateAndPutByResult(id, doomed);
      case 5 -> join(catalog.updateAndEvictMono(id).toFuture());
      default -> join(catalog.updateAndPutFuture(id));
    };
  }

  /** A statement on another thread would not be part of this one's transaction. */
  boolean mayChangeThreads() {
    return !blockingOnly && !database.isInTransaction();
  }

  static <T> T join(CompletableFuture<T> row) {
    try {
      return row.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
