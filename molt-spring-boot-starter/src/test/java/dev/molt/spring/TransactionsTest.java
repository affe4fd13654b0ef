package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static dev.molt.spring.Instance.runElsewhere;
import static dev.molt.spring.Rows.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.molt.Adapters;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.CountingSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.Cache;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** JDBC transactions, with the cache's advice outside the transaction's, as under Boot. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TransactionsTest {
  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class TransactionInside {}

  /** Its commit can fail after the database has committed. */
  @SuppressWarnings("serial")
  static class Manager extends DataSourceTransactionManager {
    volatile boolean losesTheReply;

    Manager(DataSource database) {
      super(database);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      super.doCommit(status);
      if (losesTheReply) {
        losesTheReply = false;
        throw new TransactionSystemException("The connection was lost");
      }
    }
  }

  record AfterCommit(Runnable action) {}

  static class Events {
    @Autowired ApplicationEventPublisher publisher;

    @TransactionalEventListener
    void run(AfterCommit event) {
      event.action().run();
    }
  }

  private Instance app;
  private Rows rows;
  private Cache cache;
  private String id;

  Class<?> adviceOrder() {
    return TransactionInside.class;
  }

  @BeforeAll
  void start() {
    app =
        Instance.of(fresh())
            .laidOutFor(this)
            .bean(DataSource.class, Rows.h2())
            .cache("codes", c -> c.store(!(this instanceof Instance.InPlace)))
            .cache("lagging", c -> c.sourceLag(Duration.ofHours(1)))
            .start(adviceOrder(), Manager.class, Rows.class, Events.class);
    rows = app.bean(Rows.class);
    cache = app.cache(ROWS);
  }

  @AfterAll
  void stop() {
    app.close();
  }

  @BeforeEach
  void insertRow() {
    id = fresh();
    rows.write(id, "old");
  }

  private void in(int propagation, Consumer<TransactionStatus> body) {
    TransactionTemplate template = new TransactionTemplate(app.bean(Manager.class));
    template.setPropagationBehavior(propagation);
    template.executeWithoutResult(body);
  }

  private void inTransaction(Consumer<TransactionStatus> body) {
    in(PROPAGATION_REQUIRED, body);
  }

  private Object stored() {
    return app.stored(ROWS, id);
  }

  private static void afterCommit(Runnable action) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            action.run();
          }
        });
  }

  @Test
  void theAdviceIsInTheOrderThatThisClassIsAbout() {
    List<String> advice =
        Stream.of(((Advised) rows).getAdvisors())
            .map(advisor -> advisor.getAdvice().getClass().getSimpleName())
            .toList();
    assertThat(advice.indexOf("MoltCacheInterceptor") < advice.indexOf("TransactionInterceptor"))
        .isEqualTo(adviceOrder() == TransactionInside.class);
  }

  @Test
  void putGetGetEvictSeesThePutAndEndsAbsent() {
    rows.find(id);
    inTransaction(
        tx -> {
          cache.put(id, "put");
          assertThat(cache.get(id, String.class)).isEqualTo("put");
          assertThat(rows.find(id)).isEqualTo("put");
          assertThat(stored()).isEqualTo("old");
          cache.evict(id);
          assertThat(cache.get(id)).isNull();
        });
    assertThat(stored()).isNull();
  }

  @Test
  void theLastOfSeveralChangesIsStoredAfterTheCommit() {
    inTransaction(
        tx -> {
          rows.find(id);
          rows.update(id, "first");
          rows.save(id, "second");
          rows.save(id, "third");
          assertThat(stored()).isNull();
        });
    assertThat(stored()).isEqualTo("third");
  }

  @Test
  void aTransactionReadsItsOwnUpdateOnEveryPathAndNobodyElseDoes() {
    rows.find(id);
    rows.findTagged(id);
    inTransaction(
        tx -> {
          rows.updateTagged(id, "new");
          assertThat(rows.findTagged(id)).isEqualTo("new");
          cache.clear();
          assertThat(rows.findAll(List.of(id))).containsEntry(id, "new");
          assertThat(rows.findFuture(id).join()).isEqualTo("new");
          assertThat(rows.find(id)).isEqualTo("new");
          assertThat(elsewhere(() -> rows.find(id) + rows.findTagged(id))).isEqualTo("oldold");
          rows.update(id, "newer");
          assertThat(rows.find(id)).isEqualTo("newer");
        });
    assertThat(rows.find(id) + rows.findTagged(id)).isEqualTo("newernewer");
  }

  @Test
  void aLoadIsReusedInItsTransactionAndStoredAfterTheCommit() {
    int loads = rows.loads();
    inTransaction(
        tx -> {
          rows.find(id);
          rows.find(id);
          assertThat(stored()).isNull();
        });
    assertThat(rows.loads()).isEqualTo(loads + 1);
    assertThat(stored()).isEqualTo("old");
  }

  /** The ways in which a transaction comes by a value from the source. */
  enum Loading {
    CACHEABLE,
    FUTURE,
    GET_THEN_PUT,
    RETRIEVE_THEN_PUT
  }

  /** What it has done to a cached value before. */
  enum Before {
    NOTHING_CACHED,
    EVICTED,
    CLEARED
  }

  static Stream<Arguments> loadings() {
    return Stream.of(Loading.values())
        .flatMap(loading -> Stream.of(Before.values()).map(before -> arguments(loading, before)));
  }

  private void inTransactionAfter(Before before, Runnable body) {
    if (before != Before.NOTHING_CACHED) {
      cache.put(id, "cached before");
    }
    inTransaction(
        tx -> {
          if (before == Before.EVICTED) {
            cache.evict(id);
          } else if (before == Before.CLEARED) {
            cache.clear();
          }
          body.run();
        });
  }

  private Object read(Loading loading) {
    return switch (loading) {
      case CACHEABLE -> rows.find(id);
      case FUTURE -> rows.findFuture(id).join();
      case GET_THEN_PUT -> orLoadAndPut(cache.get(id));
      case RETRIEVE_THEN_PUT -> orLoadAndPut((Cache.ValueWrapper) cache.retrieve(id).join());
    };
  }

  private Object orLoadAndPut(Cache.ValueWrapper found) {
    if (found != null) {
      return found.get();
    }
    String loaded = app.manager().bypass(() -> rows.find(id));
    cache.put(id, loaded);
    return loaded;
  }

  @ParameterizedTest
  @MethodSource("loadings")
  void aTransactionReusesItsLoadUntilAnotherEvictsTheKey(Loading loading, Before before) {
    inTransactionAfter(
        before,
        () -> {
          assertThat(read(loading)).isEqualTo("old");
          int loads = rows.loads();
          assertThat(read(loading)).isEqualTo("old");
          assertThat(rows.loads()).isEqualTo(loads);
          for (String name : List.of("new", "newer")) {
            runElsewhere(() -> rows.update(id, name));
            assertThat(rows.findAll(List.of(id))).containsEntry(id, name);
            assertThat(read(loading)).isEqualTo(name);
          }
        });
    assertThat(rows.find(id)).isEqualTo("newer");
  }

  @Test
  void aPutAfterAMissIsNotHiddenByWhatAnotherStoresMeanwhile() {
    inTransaction(
        tx -> {
          assertThat(cache.get(id)).isNull();
          rows.write(id, "new");
          cache.put(id, "new");
          assertThat(elsewhere(() -> rows.find(id))).isEqualTo("old");
          assertThat(stored()).isEqualTo("old");
          assertThat(rows.find(id)).isEqualTo("new");
        });
    assertThat(rows.find(id)).isEqualTo("new");
  }

  @Test
  void anEvictAMissAndAPutInOneTransactionStoreThePut() {
    inTransactionAfter(Before.EVICTED, () -> read(Loading.GET_THEN_PUT));
    assertThat(stored()).isEqualTo("old");
  }

  @Test
  void aRollbackLeavesNoneOfItsValues() {
    List<String> loaded = List.of(fresh(), fresh(), fresh(), fresh());
    rows.find(id);
    inTransaction(
        tx -> {
          rows.save(id, "uncommitted");
          loaded.forEach(key -> rows.write(key, "uncommitted"));
          rows.find(loaded.get(0));
          rows.findFuture(loaded.get(1)).join();
          rows.findAll(List.of(loaded.get(2)));
          assertThat(cache.putIfAbsent(loaded.get(3), "uncommitted")).isNull();
          assertThat(cache.putIfAbsent(loaded.get(3), "second").get()).isEqualTo("uncommitted");
          tx.setRollbackOnly();
        });
    assertThat(stored()).isNull();
    assertThat(loaded).allSatisfy(key -> assertThat(app.stored(ROWS, key)).isNull());
  }

  @Test
  void aMethodThatRollsBackWithoutAnExceptionStoresNothing() {
    assertThat(rows.saveAndRollBack(id, "uncommitted")).isEqualTo("uncommitted");
    assertThat(rows.find(id)).isEqualTo("old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"@Cacheable", "@CacheableAll", "get", "retrieve"})
  void aLoaderWhoseOwnTransactionRollsBackStoresNothing(String path) {
    Supplier<String> loader =
        () ->
            new TransactionTemplate(app.bean(Manager.class))
                .execute(
                    tx -> {
                      rows.write(id, "uncommitted");
                      tx.setRollbackOnly();
                      return rows.select(id);
                    });

    String loaded =
        switch (path) {
          case "@Cacheable" -> rows.findWith(id, loader);
          case "@CacheableAll" -> rows.findAllWith(List.of(id), loader).get(id);
          case "get" -> cache.get(id, loader::get);
          default ->
              cache.retrieve(id, () -> CompletableFuture.completedFuture(loader.get())).join();
        };

    assertThat(loaded).isEqualTo("uncommitted");
    assertThat(rows.find(id)).isEqualTo("old");
  }

  @Test
  void anUnknownOutcomeEvicts() {
    rows.find(id);
    app.bean(Manager.class).losesTheReply = true;
    assertThatThrownBy(() -> rows.save(id, "new")).isInstanceOf(TransactionSystemException.class);
    assertThat(stored()).isNull();
  }

  @Test
  void aMethodThatCommitsAndThrowsACheckedExceptionEvicts() {
    rows.find(id);
    assertThatThrownBy(
            () ->
                rows.updateAnd(
                    id,
                    "new",
                    () -> {
                      throw new IOException();
                    }))
        .isInstanceOf(IOException.class);
    assertThat(rows.find(id)).isEqualTo("new");
  }

  @Test
  void anAfterCommitThatThrowsLosesNoEvict() {
    rows.find(id);
    assertThatThrownBy(
            () ->
                rows.updateAnd(
                    id,
                    "new",
                    () -> {
                      afterCommit(
                          () -> {
                            throw new IllegalStateException();
                          });
                      return null;
                    }))
        .isInstanceOf(IllegalStateException.class);
    assertThat(rows.find(id)).isEqualTo("new");
  }

  @Test
  void anEarlyEvictIsRepeatedAfterTheCommit() {
    rows.evictThenUpdate(
        id, "new", () -> assertThat(elsewhere(() -> rows.find(id))).isEqualTo("old"));
    assertThat(rows.find(id)).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void codeThatRunsAfterTheCommitSeesTheNewValueAndCanChangeTheCache(boolean asListener) {
    String evicted = fresh();
    String put = fresh();
    List<String> seen = new ArrayList<>();
    cache.put(evicted, "old");
    rows.find(id);
    Runnable action =
        () -> {
          seen.add(rows.find(id));
          seen.add(elsewhere(() -> rows.find(id)));
          cache.evict(evicted);
          app.cache("untouched").put(put, "put");
        };

    Adapters.engineOf(app.manager().getMoltCache("untouched")).opened().join();
    inTransaction(
        tx -> {
          if (asListener) {
            app.bean(Events.class).publisher.publishEvent(new AfterCommit(action));
          } else {
            afterCommit(action);
          }
          rows.update(id, "new");
        });
    assertThat(seen).containsExactly("new", "new");
    assertThat(app.stored(ROWS, evicted)).isNull();
    assertThat(app.stored("untouched", put)).isEqualTo("put");
  }

  @Test
  void aListenerSeesTheNewValueWhenTheEvictingMethodOwnsTheTransaction() throws Exception {
    List<String> seen = new ArrayList<>();
    rows.find(id);
    rows.updateAnd(
        id,
        "new",
        () -> {
          app.bean(Events.class)
              .publisher
              .publishEvent(new AfterCommit(() -> seen.add(elsewhere(() -> rows.find(id)))));
          return null;
        });
    assertThat(seen).containsExactly("new");
  }

  @Test
  void aListenerSeesTheNewValueWhenTheKeyComesFromTheResult() {
    List<String> seen = new ArrayList<>();
    rows.find(id);
    rows.updateReturningIdAnd(id, "new", () -> afterCommit(() -> seen.add(rows.find(id))));
    assertThat(seen).containsExactly("new");
  }

  @Test
  void aListenerCanRunTransactionsOfItsOwn() {
    String other = fresh();
    cache.put(other, "old");
    inTransaction(
        tx ->
            app.bean(Events.class)
                .publisher
                .publishEvent(
                    new AfterCommit(
                        () -> {
                          rows.update(other, "joined");
                          in(PROPAGATION_REQUIRES_NEW, inner -> rows.save(id, "new"));
                        })));
    assertThat(app.stored(ROWS, other)).isNull();
    assertThat(rows.find(id)).isEqualTo("new");
  }

  @Test
  void requiresNewDoesNotSeeTheOuterPutAndItsEvictFencesIt() {
    inTransaction(
        outer -> {
          cache.put(id, "outer");
          in(
              PROPAGATION_REQUIRES_NEW,
              inner -> {
                assertThat(rows.find(id)).isEqualTo("old");
                rows.update(id, "inner");
              });
          assertThat(stored()).isNull();
        });
    assertThat(rows.find(id)).isEqualTo("inner");
  }

  @Test
  void aNestedPutThatIsRolledBackIsNeitherSeenNorStored() {
    rows.find(id);
    inTransaction(
        outer -> {
          in(
              PROPAGATION_NESTED,
              nested -> {
                rows.save(id, "nested");
                nested.setRollbackOnly();
              });
          assertThat(rows.find(id)).isEqualTo("old");
        });
    assertThat(stored()).isNull();
  }

  @Test
  void aRollbackToTheApplicationsOwnSavepointDropsItsPuts() {
    assumeTrue(
        ClassUtils.hasMethod(TransactionSynchronization.class, "savepointRollback", Object.class),
        "Spring reports savepoints from 6.2 on");
    inTransaction(
        tx -> {
          Object savepoint = tx.createSavepoint();
          rows.save(id, "undone");
          tx.rollbackToSavepoint(savepoint);
        });
    assertThat(rows.find(id)).isEqualTo("old");
  }

  @ParameterizedTest
  @EnumSource(value = Propagation.class, names = "NEVER", mode = EnumSource.Mode.EXCLUDE)
  void anEvictWaitsForTheTransactionThatItIsPartOf(Propagation propagation) {
    boolean apart =
        propagation == Propagation.REQUIRES_NEW || propagation == Propagation.NOT_SUPPORTED;
    rows.find(id);
    inTransaction(
        outer -> {
          in(propagation.value(), inner -> cache.evict(id));
          assertThat(stored()).isEqualTo(apart ? null : "old");
        });
    assertThat(stored()).isNull();
  }

  @ParameterizedTest
  @EnumSource(
      value = Propagation.class,
      names = {"NEVER", "SUPPORTS", "NOT_SUPPORTED"})
  void withNoActualTransactionNothingWaits(Propagation propagation) {
    in(
        propagation.value(),
        none -> {
          rows.find(id);
          assertThat(stored()).isEqualTo("old");
          cache.evict(id);
          assertThat(stored()).isNull();
        });
  }

  @Test
  void aReadWriteTransactionNeverWaitsForAnotherCallersLoad() {
    try (CountingSource source = new CountingSource()) {
      CountingSource.Gate gate = source.holdNextLoad();
      CompletableFuture<String> holder = inBackground(() -> cache.get(id, () -> source.load(id)));
      gate.awaitHeld();
      long waits = app.count(ROWS, CacheEvent.WAIT);
      inTransaction(tx -> assertThat(rows.find(id)).isEqualTo("old"));
      assertThat(app.count(ROWS, CacheEvent.WAIT)).isEqualTo(waits);
      gate.release();
      holder.join();
    }
  }

  @Test
  void uncommittedReadsAndTransactionsOfUnknownAgeHitButStoreNothing() {
    TransactionTemplate dirty = new TransactionTemplate(app.bean(Manager.class));
    dirty.setIsolationLevel(TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
    TransactionTemplate unseen =
        new TransactionTemplate(new DataSourceTransactionManager(app.bean(DataSource.class)));
    for (TransactionTemplate template : List.of(dirty, unseen)) {
      template.executeWithoutResult(tx -> rows.find(id));
      assertThat(stored()).isNull();
      cache.put(id, "cached");
      template.executeWithoutResult(
          tx -> {
            assertThat(rows.find(id)).isEqualTo("cached");
            cache.evict(id);
            assertThat(stored()).isEqualTo("cached");
          });
      assertThat(stored()).isNull();
    }
  }

  @Test
  void withinTheSourceLagOfAnEvictNothingIsStored() {
    Cache lagging = app.cache("lagging");
    lagging.evict(id);
    assertThat(lagging.get(id, () -> "from a replica")).isEqualTo("from a replica");
    assertThat(app.stored("lagging", id)).isNull();
  }

  @Test
  void aHugeTransactionKeepsEveryInvalidationAndOnlySomeValues() {
    Cache huge = app.cache("huge");
    huge.get(0, () -> "so the cache has a source");
    huge.put(10_050, "old");
    inTransaction(tx -> IntStream.rangeClosed(1, 10_050).forEach(i -> huge.put(i, "new")));
    assertThat(app.stored("huge", 1)).isEqualTo("new");
    assertThat(app.stored("huge", 10_050)).isNull();
  }

  @Test
  void pastItsLimitATransactionClearsACacheAndSendsAStoresChangesAtOnce() {
    Cache wide = app.cache("wide");
    Cache codes = app.cache("codes");
    wide.get("bystander", () -> "old");
    codes.put("kept", "code");
    inTransaction(
        tx -> {
          codes.put("early", "first");
          IntStream.range(0, 50_010).forEach(wide::evict);
          codes.put("early", "second");
          assertThat(codes.get("early", String.class)).isEqualTo("second");
          assertThat(wide.get("bystander")).isNull();
          assertThat(app.stored("wide", "bystander")).isEqualTo("old");
        });
    assertThat(app.stored("wide", "bystander")).isNull();
    assertThat(codes.get("kept", String.class) + codes.get("early", String.class))
        .isEqualTo("codesecond");
  }

  @Test
  void aKeyFromTheResultIsCoveredByAClearIfTheMethodCommitsAndThrows() {
    rows.find(id);
    assertThatThrownBy(() -> rows.updateAndFail(id, "new", new IOException()))
        .isInstanceOf(IOException.class);
    assertThat(rows.find(id)).isEqualTo("new");

    assertThatThrownBy(() -> rows.updateAndFail(id, "undone", new IllegalStateException()))
        .isInstanceOf(IllegalStateException.class);
    assertThat(stored()).as("a rollback clears nothing").isEqualTo("new");
  }

  @Test
  void aMethodThatReadsUncommittedRowsStoresNothing() {
    inTransaction(
        tx -> {
          rows.write(id, "uncommitted");
          assertThat(elsewhere(() -> rows.findDirty(id))).isEqualTo("uncommitted");
          tx.setRollbackOnly();
        });
    assertThat(rows.find(id)).isEqualTo("old");
  }

  @Test
  void anEvictIsSentAtOnceIfATransactionInsideItsMethodHasCommitted() {
    rows.find(id);
    inTransaction(
        outer -> {
          rows.evictAfter(id, () -> in(PROPAGATION_REQUIRES_NEW, inner -> rows.write(id, "new")));
          assertThat(elsewhere(() -> rows.find(id))).isEqualTo("new");
        });
  }
}
