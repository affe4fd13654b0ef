package dev.molt;

import static dev.molt.Fleet.count;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.molt.internal.cache.Tags;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** P10: a value goes when anything that it was built from is invalidated. */
class DependenciesTest {
  /** Each store with each layout that it can have. */
  enum Setup {
    IN_PROCESS(Backend.IN_PROCESS, false),
    COMPACT(Backend.STANDALONE, false),
    IN_PLACE(Backend.STANDALONE, true),
    CLUSTER_COMPACT(Backend.CLUSTER, false),
    CLUSTER_IN_PLACE(Backend.CLUSTER, true);

    final Backend backend;
    final boolean inPlace;

    Setup(Backend backend, boolean inPlace) {
      this.backend = backend;
      this.inPlace = inPlace;
    }
  }

  private final Map<Object, Integer> versions = new ConcurrentHashMap<>();
  private final AtomicInteger pageLoads = new AtomicInteger();
  private Fleet fleet;
  private Setup setup;

  /** One instance, whose pages are built from sections, and those from rows. */
  private final class Shop {
    final Molt molt = fleet.instance();
    final MoltCache<Object, String> rows =
        open("rows", c -> c.tags(id -> id.equals(2) ? List.of("two") : List.of()));
    final MoltCache<Object, String> sections = open("sections", c -> {});
    final MoltCache<Object, String> pages = open("pages", c -> {});

    MoltCache<Object, String> open(String name, Consumer<CacheBuilder<Object, String>> more) {
      return Fleet.open(
          molt,
          name,
          c ->
              more.accept(
                  setup.inPlace ? c.plain(new TextCache(fleet.service + "-" + name + "::")) : c));
    }

    String row(Object id) {
      return rows.get(id, DependenciesTest.this::query);
    }

    String section() {
      return sections.get("s", key -> row(1) + row(2));
    }

    String page() {
      return page("p", this::section);
    }

    String page(String key, Supplier<String> body) {
      return pages.get(
          key,
          same -> {
            pageLoads.incrementAndGet();
            return body.get();
          });
    }

    String search(Runnable meanwhile) {
      return page(
          "search",
          () -> {
            String found = query(1);
            meanwhile.run();
            CurrentLoad.dependOnTag("row:1");
            return found;
          });
    }

    void update(Object id) {
      change(id);
      rows.evict(id);
    }
  }

  private Shop start(Setup chosen) {
    setup = chosen;
    fleet = new Fleet(chosen.backend);
    return new Shop();
  }

  private String query(Object id) {
    return "[" + versions.getOrDefault(id, 0) + "]";
  }

  private void change(Object id) {
    versions.merge(id, 1, Integer::sum);
  }

  @AfterEach
  void stop() {
    fleet.close();
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfInvalidationOfARowReachesThePageOnAnotherInstance(Setup chosen) {
    Shop writer = start(chosen);
    Shop reader = new Shop();
    List<Runnable> invalidations =
        List.of(
            () -> writer.rows.evict(2),
            () -> writer.rows.put(2, query(2)),
            () -> writer.rows.evictAll(List.of(2, 3)),
            writer.rows::clear,
            () -> writer.molt.invalidateTag("two"));
    assertThat(reader.page()).isEqualTo("[0][0]");
    for (Runnable invalidation : invalidations) {
      int loads = pageLoads.get();
      assertThat(List.of(reader.page(), writer.page())).containsOnly("[0]" + query(2));
      assertThat(pageLoads).hasValue(loads);
      change(2);
      invalidation.run();
      assertThat(reader.page()).isEqualTo("[0]" + query(2));
    }
    assertThat(count(CacheEvent.OUTDATED, reader.pages)).isEqualTo(invalidations.size());
  }

  @ParameterizedTest
  @EnumSource
  void aPageTakesOverTheDependenciesOfASectionThatItFindsCached(Setup chosen) {
    Shop shop = start(chosen);
    new Shop().section();
    shop.page();
    shop.update(3);
    assertThat(shop.page()).isEqualTo("[0][0]");
    assertThat(pageLoads).hasValue(1);
    shop.update(1);
    assertThat(shop.page()).isEqualTo("[1][0]");
  }

  @ParameterizedTest
  @EnumSource
  void scopesAndVariantsOfARowReachThePage(Setup chosen) {
    Shop shop = start(chosen);
    var prices =
        Fleet.open(shop.molt, "prices", c -> c.scopes("tenant").variants("currency"))
            .scoped("tenant", "a");
    Supplier<String> page =
        () -> shop.page("p", () -> prices.scoped("currency", "EUR").get(1, this::query));
    for (Runnable invalidation :
        List.<Runnable>of(
            () -> prices.evict(1), prices::clear, () -> shop.molt.clearScope("tenant", "a"))) {
      assertThat(page.get()).isEqualTo(query(1));
      int loads = pageLoads.get();
      shop.molt.clearScope("tenant", "b");
      assertThat(page.get()).isEqualTo(query(1));
      assertThat(pageLoads).hasValue(loads);
      change(1);
      invalidation.run();
      assertThat(page.get()).isEqualTo(query(1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPageIsNotStoredIfARowChangesWhileItIsBuilt(Setup chosen) {
    Shop shop = start(chosen);
    Shop writer = new Shop();
    for (boolean rowIsCached : List.of(false, true)) {
      if (rowIsCached) {
        shop.row(1);
      }
      shop.page(
          "p" + rowIsCached,
          () -> {
            String old = shop.row(1);
            fleet
                .start(
                    () -> {
                      writer.update(1);
                      return writer.row(1);
                    })
                .join();
            return old;
          });
      assertThat(shop.pages.getIfPresent("p" + rowIsCached)).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallerThatComesAfterAnEvictDoesNotShareTheOlderLoadOfThePage(Setup chosen) {
    Shop shop = start(chosen);
    var read = new CompletableFuture<Boolean>();
    var goOn = new CompletableFuture<Boolean>();
    var first =
        fleet.start(
            () ->
                shop.page(
                    "p",
                    () -> {
                      String old = shop.row(1);
                      read.complete(true);
                      goOn.join();
                      return old;
                    }));
    read.join();
    shop.update(1);
    var second = fleet.start(() -> shop.page("p", () -> shop.row(1)));
    Fleet.until(() -> count(CacheEvent.WAIT, shop.pages) == 1);
    goOn.complete(true);
    assertThat(List.of(first.join(), second.join())).containsExactly("[0]", "[1]");
  }

  @ParameterizedTest
  @EnumSource
  void callersThatMissAPageTogetherShareOneLoad(Setup chosen) {
    Shop shop = start(chosen);
    var calls =
        fleet.start(
            8,
            i ->
                shop.page(
                    "p",
                    () -> {
                      Fleet.until(() -> count(CacheEvent.WAIT, shop.pages) == 7);
                      return shop.section();
                    }));
    assertThat(Fleet.results(calls)).containsOnly("[0][0]");
    assertThat(pageLoads).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aRowThatExpiresAndIsLoadedAgainLeavesThePageAloneUntilItIsEvicted(Setup chosen) {
    Shop shop = start(chosen);
    shop.page();
    Address row = Fleet.address(shop.rows, 1);
    loseEntry(row);
    assertThatThrownBy(
            () ->
                shop.rows.get(
                    1,
                    id -> {
                      throw new IllegalStateException("down");
                    }))
        .hasMessage("down");
    shop.row(1);
    assertThat(count(CacheEvent.LOAD, shop.rows)).isEqualTo(4);
    shop.page();
    assertThat(pageLoads).hasValue(1);
    shop.update(1);
    assertThat(shop.page()).isEqualTo("[1][0]");
  }

  private void loseEntry(Address address) {
    if (setup.backend == Backend.CLUSTER) {
      // Only the slot's owner takes the command.
      assertThat(
              Backend.cluster().primaries().stream()
                  .map(node -> catchThrowable(() -> node.call("DEL", address.entryKey()))))
          .containsNull();
    } else {
      fleet.lose(address.entryKey());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRowThatWasNotFoundFailedOrWasOnlyLookedAtCountsToo(Setup chosen) {
    Shop shop = start(chosen);
    List<Consumer<Object>> reads =
        List.of(
            id -> shop.rows.get(id, none -> null),
            id ->
                assertThatThrownBy(
                        () ->
                            shop.rows.get(
                                id,
                                same -> {
                                  throw new IllegalStateException("down");
                                }))
                    .hasMessage("down"),
            shop.rows::getIfPresent,
            id -> shop.rows.bypass(id, this::query),
            id -> shop.rows.getAll(List.of(id, "other"), ids -> Map.of()));
    for (int i = 0; i < reads.size(); i++) {
      String id = "row" + i;
      Consumer<Object> read = reads.get(i);
      shop.page(
          id,
          () -> {
            read.accept(id);
            return "page";
          });
      assertThat(shop.pages.getIfPresent(id)).as(id).isEqualTo("page");
      shop.rows.evict(id);
      assertThat(shop.pages.getIfPresent(id)).as(id).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTagThatALoaderNamesReachesItsValueAndThoseBuiltFromIt(Setup chosen) {
    Shop shop = start(chosen);
    Supplier<String> outer = () -> shop.sections.get("outer", key -> shop.search(() -> {}));
    assertThat(outer.get()).isEqualTo("[0]");
    shop.molt.invalidateTag("row:2");
    shop.search(() -> {});
    assertThat(pageLoads).hasValue(1);
    change(1);
    new Shop().molt.invalidateTag("row:1");
    assertThat(outer.get()).isEqualTo("[1]");
  }

  @ParameterizedTest
  @EnumSource
  void aTagCountsFromTheStartOfTheLoadThatNamesItLater(Setup chosen) {
    Shop shop = start(chosen);
    shop.search(() -> shop.molt.invalidateTag("row:1"));
    assertThat(shop.pages.getIfPresent("search")).isNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "COMPACT", "IN_PLACE"})
  void aFirstLoadStoresBesideThousandsOfInvalidationsOfOtherDependencies(Setup chosen) {
    Shop shop = start(chosen);
    Shop writer = new Shop();
    shop.row(0);
    shop.page(
        "p",
        () -> {
          for (int id = 0; id < 20; id++) {
            shop.row(id);
            CurrentLoad.dependOnTag("row:" + id);
          }
          writer.rows.evictAll(IntStream.range(100, 2100).boxed().toList());
          try (UnitOfWork work = UnitOfWork.begin()) {
            IntStream.range(100, 2100).forEach(id -> writer.molt.invalidateTag("row:" + id));
            work.committed();
          }
          return "page";
        });
    assertThat(shop.pages.getIfPresent("p")).isEqualTo("page");
  }

  @Test
  void lostMarksOrALostTokenCostAMissAndNeverAnOldValue() {
    Shop shop = start(Setup.COMPACT);
    Namespace namespace = Namespace.of(null, fleet.service);
    Name tag = new Tags(null).tag(namespace, "row:1");
    for (Name lost : List.of(namespace.allTags().marks(), namespace.allTags(), tag)) {
      shop.search(
          () -> {
            shop.molt.invalidateTag("row:1");
            fleet.lose(lost.in(tag.home()));
          });
      assertThat(shop.pages.getIfPresent("search")).as(lost.tail()).isNull();
    }
    shop.page();
    fleet.lose(Fleet.address(shop.rows, 1).leaseKey());
    assertThat(shop.pages.getIfPresent("p")).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aCacheThatIsMeantToLagKeepsItsValueButStillObeysItsTags(Setup chosen) {
    Shop shop = start(chosen);
    var reports = shop.open("reports", c -> c.trackNested(false));
    Supplier<String> page =
        () ->
            shop.page(
                "p",
                () ->
                    reports.get(
                        "r",
                        key -> {
                          CurrentLoad.dependOnTag("reports");
                          return shop.row(1);
                        }));
    assertThat(page.get()).isEqualTo("[0]");
    shop.update(1);
    assertThat(page.get()).isEqualTo("[0]");
    assertThat(pageLoads).hasValue(1);
    shop.molt.invalidateTag("reports");
    assertThat(page.get()).isEqualTo("[1]");
  }

  @Test
  void aRollbackInACarriedTaskKeepsThePageFromBeingStored() {
    Shop shop = start(Setup.IN_PROCESS);
    shop.page(
        "p",
        () -> {
          CompletableFuture.runAsync(CurrentLoad.carry(() -> UnitOfWork.begin().close())).join();
          return "uncommitted";
        });
    assertThat(shop.pages.getIfPresent("p")).isNull();
  }

  @Test
  void aStrictCacheCannotLag() {
    Shop shop = start(Setup.IN_PROCESS);
    assertThatThrownBy(() -> shop.open("reports", c -> c.strict(true).trackNested(false)))
        .hasMessageContainingAll("track-nested", "strict");
  }

  @ParameterizedTest
  @EnumSource
  void readsInTheLaterStagesOfAFutureAndInCarriedTasksCount(Setup chosen) {
    Shop shop = start(chosen);
    Executor elsewhere = CurrentLoad.carrying(task -> new Thread(task).start());
    Function<Object, CompletableFuture<String>> row =
        id -> shop.rows.getAsync(id, same -> completedFuture(query(id)));
    Supplier<String> page =
        () ->
            shop.pages
                .getAsync(
                    "p",
                    key ->
                        row.apply(1)
                            .thenCompose(first -> row.apply(2).thenApply(first::concat))
                            .thenApplyAsync(both -> both + shop.row(3), elsewhere))
                .join();
    assertThat(page.get()).isEqualTo("[0][0][0]");
    for (int id = 1; id <= 3; id++) {
      assertThat(shop.pages.getIfPresent("p")).isNotNull();
      shop.update(id);
      assertThat(page.get()).isEqualTo(query(1) + query(2) + query(3));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionSeesItsOwnChangeInAPageAndNobodyElseDoesBeforeItCommits(Setup chosen) {
    Shop shop = start(chosen);
    shop.page();
    try (UnitOfWork rolledBack = UnitOfWork.begin()) {
      shop.rows.put(1, "[mine]");
      assertThat(shop.page()).isEqualTo("[mine][0]");
      assertThat(fleet.start(shop::page).join()).isEqualTo("[0][0]");
    }
    assertThat(shop.page()).isEqualTo("[0][0]");
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionLoadsAPageOnceUntilARowChanges(Setup chosen) {
    Shop shop = start(chosen);
    Shop other = new Shop();
    try (UnitOfWork work = UnitOfWork.begin()) {
      shop.page();
      shop.page();
      assertThat(pageLoads).hasValue(1);
      fleet
          .start(
              () -> {
                other.update(1);
                return true;
              })
          .join();
      assertThat(shop.page()).isEqualTo("[1][0]");
      shop.update(2);
      assertThat(shop.page()).isEqualTo("[1][1]");
      work.committed();
    }
    assertThat(other.page()).isEqualTo("[1][1]");
  }

  @ParameterizedTest
  @EnumSource
  void aReadOnlyTransactionLoadsAPageOnceThoughTheTokenOfARowIsNewerThanItsView(Setup chosen) {
    Shop shop = start(chosen);
    try (UnitOfWork work = UnitOfWork.beginReadOnly()) {
      IntStream.range(0, 5).forEach(i -> shop.page());
    }
    assertThat(pageLoads).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aPageIsNotStoredFromARowOfAnOldSnapshot(Setup chosen) {
    Shop shop = start(chosen);
    try (UnitOfWork work = UnitOfWork.beginReadOnly()) {
      fleet
          .start(
              () -> {
                shop.update(1);
                return true;
              })
          .join();
      shop.page("p", () -> shop.rows.get(1, id -> "[0]"));
    }
    assertThat(shop.pages.getIfPresent("p")).isNull();
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "IN_PROCESS")
  void aNearCopyOfAPageGoesBeforeTheInvalidationOfItsRowReturns(Setup chosen) {
    Shop writer = start(chosen);
    Shop reader = new Shop();
    for (Runnable invalidation :
        List.<Runnable>of(() -> writer.rows.evict(2), () -> writer.molt.invalidateTag("two"))) {
      long before = count(CacheEvent.NEAR_HIT, reader.pages);
      Fleet.until(
          () -> {
            IntStream.range(0, 300).forEach(i -> reader.page());
            return count(CacheEvent.NEAR_HIT, reader.pages) > before;
          });
      change(2);
      invalidation.run();
      assertThat(reader.page()).isEqualTo("[0]" + query(2));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPageOfVeryManyRowsWidensAndIsStillReached(Setup chosen) {
    Shop shop = start(chosen);
    int count = chosen == Setup.IN_PROCESS ? 100_000 : 1_500;
    Supplier<String> page =
        () ->
            shop.page(
                "p",
                () -> {
                  shop.rows.getAll(
                      IntStream.range(10, 10 + count).boxed().toList(), ids -> Map.of());
                  IntStream.range(0, count).forEach(id -> CurrentLoad.dependOnTag("row:" + id));
                  return query(10);
                });
    assertThat(page.get()).isEqualTo("[0]");
    shop.sections.evict("unrelated");
    assertThat(page.get()).isEqualTo("[0]");
    assertThat(pageLoads).hasValue(1);
    assertThat(count(CacheEvent.WIDENED, shop.pages)).isOne();
    var stored = (Fetched.Found) Fleet.store(shop.molt).read(Fleet.address(shop.pages, "p")).join();
    assertThat(stored.entry().length).isLessThan(2_000);
    shop.update(10);
    assertThat(page.get()).isEqualTo("[1]");
    assertThat(shop.pages.getIfPresent("p")).isNotNull();
    shop.molt.invalidateTag("row:7");
    assertThat(shop.pages.getIfPresent("p")).isNull();
  }

  @Test
  void aRowOfAnotherMoltOnAnotherStoreReachesThePage() {
    Shop shop = start(Setup.COMPACT);
    try (Molt other = Molt.builder("other").build()) {
      var prices = Fleet.open(other, "prices", c -> {});
      Supplier<String> page = () -> shop.page("p", () -> prices.get(1, this::query));
      assertThat(page.get()).isEqualTo("[0]");
      assertThat(page.get()).isEqualTo("[0]");
      assertThat(pageLoads).hasValue(1);
      change(1);
      prices.evict(1);
      assertThat(page.get()).isEqualTo("[1]");
    }
  }

  @Test
  void oneCommandInvalidatesADependencyOfManyPages() {
    try (RedisServer redis = RedisServer.start()) {
      setup = Setup.COMPACT;
      fleet = new Fleet(redis.url());
      Shop shop = new Shop();
      List<Object> keys = IntStream.range(0, 2_000).<Object>mapToObj(i -> i).toList();
      Function<Set<Object>, Map<Object, String>> loader =
          ids -> {
            CurrentLoad.dependOnTag("layout");
            String row = shop.row(1);
            return ids.stream().collect(Collectors.toMap(id -> id, id -> row));
          };
      for (Runnable invalidation :
          List.<Runnable>of(() -> shop.rows.evict(1), () -> shop.molt.invalidateTag("layout"))) {
        shop.pages.getAll(keys, loader);
        assertThat(shop.pages.getAll(keys, ids -> Map.of())).hasSize(keys.size());
        redis.call("CONFIG", "RESETSTAT");
        invalidation.run();
        assertThat(redis.info("commandstats").get("cmdstat_unlink")).matches("calls=[12],.*");
        assertThat(keys).allMatch(key -> shop.pages.getIfPresent(key) == null);
      }
      fleet.close();
    }
  }

  @Test
  void aPageIsNotServedWhileTheEvictOfItsRowWaitsInTheJournal() {
    try (RedisServer redis = RedisServer.start()) {
      setup = Setup.COMPACT;
      fleet = new Fleet(redis.url()).impatient();
      Shop shop = new Shop();
      var copied =
          shop.open("copied", c -> c.outageCopy(Duration.ofMinutes(5)).onOutage(OnOutage.COPY));
      for (int id = 1; id <= 2; id++) {
        copied.get(id, shop::row);
      }
      redis.freeze();
      shop.update(1);
      change(2);
      assertThat(copied.get(1, shop::row)).isEqualTo("[1]");
      assertThat(copied.get(2, shop::row)).as("the outage copy").isEqualTo("[0]");
      redis.thaw();
      fleet.close();
    }
  }
}
