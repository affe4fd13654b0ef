package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Row;
import java.util.Objects;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** The cached service on R2DBC. */
class ReactiveRows {
  private final DatabaseClient database;
  private final Ledger ledger;

  ReactiveRows(DatabaseClient database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  public Mono<Row> read(int id) {
    return one("select * from item where id = " + id);
  }

  @Cacheable("reactive")
  public Mono<Row> find(int id) {
    ledger.add(Count.LOADS, 1);
    return read(id);
  }

  @Transactional("r2dbc")
  @CacheEvict(cacheNames = "reactive", key = "#id")
  public Mono<Row> updateAndEvict(int id, boolean doomed) {
    return update(id, doomed);
  }

  @Transactional("r2dbc")
  @CachePut(cacheNames = "reactive", key = "#id")
  public Mono<Row> updateAndPut(int id, boolean doomed) {
    return update(id, doomed);
  }

  @Transactional(value = "r2dbc", propagation = Propagation.REQUIRES_NEW)
  @CacheEvict("reactive")
  public Mono<Row> updateApart(int id) {
    return update(id, false);
  }

  private Mono<Row> update(int id, boolean doomed) {
    return one(
        "update item set version = version + 1, doomed = %b where id = %d returning *"
            .formatted(doomed, id));
  }

  private Mono<Row> one(String sql) {
    return database
        .sql(sql)
        .map(
            row ->
                new Row(
                    Objects.requireNonNull(row.get(0, Integer.class)),
                    Objects.requireNonNull(row.get(1, Long.class)),
                    Objects.requireNonNull(row.get(2, Boolean.class))))
        .one();
  }
}
