package dev.molt.torture.app;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.spring.CacheTags;
import dev.molt.torture.ledger.Row;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/**
 * Three levels of values above the rows, which nothing evicts. A page shows two sections, a section
 * two cards, and a card one row. Each method gets the way to the level below.
 */
class Pages {

  @Cacheable(cacheNames = "pages", key = "#id")
  public List<Row> page(int id, Supplier<List<Row>> sections) {
    return sections.get();
  }

  @Cacheable(cacheNames = "pages", key = "#id")
  public Mono<List<Row>> pageMono(int id, Supplier<List<Row>> sections) {
    return Mono.fromSupplier(sections);
  }

  @Cacheable(cacheNames = "sections", key = "#id")
  public List<Row> section(int id, Supplier<List<Row>> cards) {
    return cards.get();
  }

  @Cacheable(cacheNames = "sections", key = "#id")
  public CompletableFuture<List<Row>> sectionFuture(int id, Supplier<List<Row>> cards) {
    return completedFuture(cards.get());
  }

  @Cacheable(cacheNames = "cards", key = "#id")
  public Row card(int id, Supplier<Row> cachedRow) {
    return cachedRow.get();
  }

  @Cacheable(cacheNames = "cards", key = "#id")
  @CacheTags("'group:' + #result.id() % 64")
  public Row taggedCard(int id, Supplier<Row> query) {
    return query.get();
  }
}
