package dev.molt.spring;

import static dev.molt.spring.Instance.PATIENCE;
import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.runElsewhere;
import static org.assertj.core.api.Assertions.assertThat;

import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class ReactiveTransactionsTest {
  private static final Instance app =
      Instance.of(fresh())
          .bean(
              ConnectionFactory.class,
              ConnectionFactories.get("r2dbc:h2:mem:///reactive?options=DB_CLOSE_DELAY=-1"))
          .start(Enabled.class, Names.class);

  private final Names names = app.bean(Names.class);
  private final String id = fresh();

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class Enabled {
    @Bean
    R2dbcTransactionManager transactionManager(ConnectionFactory database) {
      return new R2dbcTransactionManager(database);
    }
  }

  static class Names {
    private final DatabaseClient sql;

    Names(ConnectionFactory database) {
      sql = DatabaseClient.create(database);
      sql.sql("create table names (id varchar(64) primary key, name varchar(64))").then().block();
    }

    public Mono<Void> write(String id, String name) {
      return sql.sql("merge into names values (:id, :name)")
          .bind("id", id)
          .bind("name", name)
          .then();
    }

    @Cacheable("names")
    public Mono<String> find(String id) {
      return sql.sql("select name from names where id = :id")
          .bind("id", id)
          .map(row -> row.get(0, String.class))
          .one();
    }

    @Transactional
    @CachePut(cacheNames = "names", key = "#id")
    public Mono<String> save(String id, Mono<String> body) {
      return body.flatMap(name -> write(id, name).thenReturn(name));
    }

    @Transactional
    @CacheEvict(cacheNames = "names", key = "#id")
    public Mono<Void> update(String id, String name) {
      return write(id, name);
    }
  }

  @BeforeEach
  void insertRow() {
    names.write(id, "old").block();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private static <T> Mono<T> in(
      Propagation propagation, Function<ReactiveTransaction, Mono<T>> body) {
    return TransactionalOperator.create(
            app.bean(R2dbcTransactionManager.class),
            new DefaultTransactionDefinition(propagation.value()))
        .execute(body::apply)
        .singleOrEmpty();
  }

  private Mono<Object> stored() {
    return Mono.fromSupplier(() -> elsewhere(() -> app.stored("names", id)))
        .defaultIfEmpty("absent");
  }

  private static <T> Mono<T> expect(Mono<T> actual, Object expected) {
    return actual.single().doOnNext(value -> assertThat(value).isEqualTo(expected));
  }

  @Test
  void aPutIsSeenByItsTransactionAloneUntilTheCommit() {
    names.find(id).block();
    in(
            Propagation.REQUIRED,
            tx ->
                names
                    .save(id, Mono.just("new"))
                    .then(expect(names.find(id), "new"))
                    .then(expect(stored(), "old")))
        .block();
    assertThat(stored().block()).isEqualTo("new");
  }

  @Test
  void aLoadIsStoredAfterTheCommit() {
    in(Propagation.REQUIRED, tx -> names.find(id).then(expect(stored(), "absent"))).block();
    assertThat(stored().block()).isEqualTo("old");
  }

  @Test
  void aRollbackLeavesNoneOfItsValues() {
    String loaded = fresh();
    names.find(id).block();
    StepVerifier.create(
            in(
                Propagation.REQUIRED,
                tx ->
                    names
                        .save(id, Mono.just("uncommitted"))
                        .then(names.write(loaded, "uncommitted"))
                        .then(expect(names.find(loaded), "uncommitted"))
                        .then(Mono.error(new IllegalStateException("no")))))
        .expectErrorMessage("no")
        .verify(PATIENCE);
    assertThat(stored().block()).isEqualTo("absent");
    assertThat(app.stored("names", loaded)).isNull();
  }

  @Test
  void aNestedPutThatIsRolledBackIsNeitherSeenNorStored() {
    in(
            Propagation.REQUIRED,
            outer ->
                in(
                        Propagation.NESTED,
                        nested ->
                            names
                                .save(id, Mono.just("nested"))
                                .doOnNext(saved -> nested.setRollbackOnly()))
                    .then(expect(names.find(id), "old")))
        .block();
    assertThat(stored().block()).isEqualTo("absent");
  }

  @Test
  void requiresNewEvictsAtItsOwnEnd() {
    names.find(id).block();
    in(
            Propagation.REQUIRED,
            outer ->
                names
                    .find(id)
                    .then(
                        in(
                            Propagation.REQUIRES_NEW,
                            inner -> names.update(id, "new").then(expect(stored(), "old"))))
                    .then(expect(stored(), "absent")))
        .block();
    assertThat(names.find(id).block()).isEqualTo("new");
  }

  @Test
  void aTransactionThatBeganBeforeAnEvictStoresNothing() {
    in(
            Propagation.REQUIRED,
            tx ->
                Mono.fromRunnable(() -> runElsewhere(() -> app.cache("names").evict(id)))
                    .then(names.find(id)))
        .block();
    assertThat(stored().block()).isEqualTo("absent");
  }

  @Test
  void eachRetryHasItsOwnTransaction() {
    AtomicInteger attempts = new AtomicInteger();
    Mono<String> body =
        TransactionContextManager.currentContext()
            .map(
                context -> {
                  if (attempts.incrementAndGet() == 1) {
                    throw new IllegalStateException();
                  }
                  return "in a transaction: " + context.isActualTransactionActive();
                });
    assertThat(names.save(id, body).retry(1).block()).isEqualTo("in a transaction: true");
    assertThat(names.find(id).block()).isEqualTo("in a transaction: true");
  }

  @Test
  void aLongTransactionThatUsesNoCacheDoesNotKeepShortOnesFromStoring() {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<Void> end = new CompletableFuture<>();
    var longOne =
        in(
                Propagation.REQUIRED,
                tx -> Mono.fromRunnable(() -> began.complete(null)).then(Mono.fromFuture(end)))
            .toFuture();
    began.join();
    app.cache("names").evict(id);

    eventually(
        () ->
            in(Propagation.REQUIRED, tx -> names.find(id)).block() != null
                && app.stored("names", id) != null);

    end.complete(null);
    longOne.join();
  }
}
