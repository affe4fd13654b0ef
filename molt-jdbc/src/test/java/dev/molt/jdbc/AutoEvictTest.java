package dev.molt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.FaultyProxy;
import java.io.StringReader;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** Two instances on PostgreSQL. The oracle covers the kinds of SQL, and this class the rest. */
class AutoEvictTest {
  private static final String LAMP = "select name from product where id = 1";
  private static final String RENAME = "update product set name = 'new' where id = 1";
  private static final String LINES =
      "select l.id from product p left join line l on l.product_id = p.id where p.id = 1 order by 1";

  private final String url = Databases.urlOf("PostgreSQL");
  private final String group = UUID.randomUUID().toString();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private Shop reader;
  private Shop writer;

  @BeforeEach
  void start() throws SQLException {
    behindMolt(
        """
        drop schema if exists public, other cascade; create schema public;
        create table product (id serial primary key, name text, stock int, email text unique);
        create table line (id serial primary key, product_id int references product);
        create index on line (product_id);
        insert into product (name) values ('old'), ('other');
        insert into line (product_id) values (1)""");
    reader = shop(Databases.REDIS.url());
    writer = shop(Databases.REDIS.url());
  }

  @AfterEach
  void stop() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  private Shop shop(String redis) {
    return closing(new Shop(url, group, molt -> molt.redis(redis)));
  }

  private void behindMolt(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Shop.run(connection, sql);
    }
  }

  private Connection transaction(Shop shop) throws SQLException {
    Connection connection = closing(shop.database.getConnection());
    connection.setAutoCommit(false);
    return connection;
  }

  private static <T> T elsewhere(Supplier<T> code) {
    return CompletableFuture.supplyAsync(code, task -> new Thread(task).start()).join();
  }

  @Test
  void aLookupByKeySurvivesWritesToOtherRowsAndNewRows() {
    reader.warm(LAMP);
    writer.write("update product set name = 'x' where id = 2");
    writer.write("insert into product (name) values ('third')");
    writer.write("delete from product where id = 3");
    assertThat(reader.has(LAMP)).isTrue();
    writer.write(RENAME);
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void aLookupThatFoundNothingGoesWithTheInsertOfAGeneratedKey() {
    String third = "select name from product where id = 3";
    reader.warm(third);
    writer.write("insert into product (name) values ('third')");
    assertThat(reader.read(third)).isEqualTo("third");
  }

  @Test
  void aParentWithItsChildrenSurvivesInsertsUnderOtherParents() {
    reader.warm(LINES);
    writer.write("insert into line (product_id) values (2)");
    assertThat(reader.has(LINES)).isTrue();
    writer.write("insert into line (product_id) values (1)");
    assertThat(reader.read(LINES)).isEqualTo("1,3");
  }

  @Test
  void aListSurvivesUpdatesOfColumnsThatItDoesNotUse() {
    String names = "select name from product order by id";
    reader.warm(names);
    writer.write("update product set stock = 5 where id = 1");
    assertThat(reader.has(names)).isTrue();
    writer.write(RENAME);
    assertThat(reader.read(names)).isEqualTo("new,other");
  }

  @Test
  void aSlowLoaderCannotStoreWhatAWriteHasOvertaken() {
    reader.warm(LINES);
    assertThat(
            reader.cache.get(
                LAMP,
                query -> {
                  String old = reader.query(query);
                  elsewhere(() -> writer.query(RENAME));
                  return old;
                }))
        .isEqualTo("old");
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void aLoadFromAnOldSnapshotIsNotStored() throws SQLException {
    reader.warm(LINES);
    Connection snapshot = transaction(reader);
    snapshot.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Shop.run(snapshot, "select count(*) from line");
    writer.write(RENAME);
    assertThat(reader.cache.get(LAMP, query -> Shop.run(snapshot, query))).isEqualTo("old");
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void aTransactionSeesItsOwnWritesAndNobodyElseDoes() throws SQLException {
    writer.warm(LAMP);
    writer.warm(LINES.replace("= 1", "= 2"));
    Connection own = transaction(writer);
    Shop.run(own, RENAME);
    assertThat(writer.cache.get(LAMP, query -> Shop.run(own, query))).isEqualTo("new");
    assertThat(writer.has(LINES.replace("= 1", "= 2"))).as("what it has not touched").isTrue();
    assertThat(elsewhere(() -> reader.read(LAMP))).isEqualTo("old");
    own.rollback();
    assertThat(writer.read(LAMP)).isEqualTo("old");
  }

  @Test
  void aNearCopyGoesBeforeTheCommitReturns() {
    for (int round = 0; round < 3; round++) {
      long before = reader.count(CacheEvent.NEAR_HIT);
      Shop.until(
          "a near hit",
          () ->
              IntStream.range(0, 200)
                  .anyMatch(
                      i ->
                          reader.read(LAMP) != null
                              && reader.count(CacheEvent.NEAR_HIT) > before + 100));
      writer.write("update product set name = 'v%d' where id = 1".formatted(round));
      assertThat(reader.read(LAMP)).isEqualTo("v" + round);
    }
  }

  @Test
  void aValueThatIsBuiltFromAWatchedOneGoesWithItsRowsEvenIfThatLoadFailed() {
    MoltCache<String, String> pages = reader.molt.cache("pages", String.class);
    reader.warm(LINES);
    Function<String, String> page =
        key -> {
          try {
            return reader.cache.get(LAMP, query -> "" + Integer.parseInt(reader.query(query)));
          } catch (NumberFormatException e) {
            return "no number";
          }
        };
    pages.get("home", page);
    assertThat(pages.getIfPresent("home")).isEqualTo("no number");
    writer.write("update product set name = '7' where id = 1");
    assertThat(pages.get("home", page)).isEqualTo("7");
    writer.write("update product set name = '8' where id = 1");
    assertThat(pages.get("home", page)).isEqualTo("8");
  }

  @Test
  void whatALoaderReadsOnAnotherThreadCounts() {
    reader.warm(LINES);
    Function<String, String> loader =
        query -> reader.query("select count(*) from line") + elsewhere(() -> reader.query(query));
    reader.cache.get(LAMP, loader);
    assertThat(reader.has(LAMP)).isTrue();
    writer.write(RENAME);
    assertThat(reader.cache.get(LAMP, loader)).isEqualTo("1new");
  }

  @Test
  void aThreadAtItsOwnWorkAddsNothingToALoad() {
    reader.warm(LINES);
    reader.cache.get(
        "lines",
        key -> {
          elsewhere(
              () -> {
                try (var unused = reader.autoEvict.ownWork()) {
                  return reader.query(LAMP);
                }
              });
          return reader.query("select count(*) from line");
        });
    writer.write(RENAME);
    assertThat(reader.has("lines")).isTrue();
  }

  @Test
  void aLoadThatRanNoSqlGoesWithEveryWrite() {
    reader.warm(LAMP);
    Function<String, String> loader = key -> elsewhere(() -> reader.read(LAMP));
    reader.cache.get("page", loader);
    assertThat(reader.has("page")).isTrue();
    writer.write(RENAME);
    assertThat(reader.cache.get("page", loader)).isEqualTo("new");
  }

  @Test
  void anEntryThatWasStoredWithoutAutoEvictIsNotServed() {
    Molt old =
        closing(
            Molt.builder(group)
                .redis(Databases.REDIS.url())
                .readTimeout(Duration.ofSeconds(5))
                .build());
    MoltCache<String, String> unwatched = old.cache("answers", String.class);
    unwatched.put(LAMP, "older");
    assertThat(unwatched.getIfPresent(LAMP)).isEqualTo("older");
    assertThat(reader.read(LAMP)).isEqualTo("old");
    reader.warm(LAMP);
    assertThat(unwatched.getIfPresent(LAMP)).as("the other way round").isEqualTo("old");
    writer.write(RENAME);
    assertThat(unwatched.getIfPresent(LAMP)).isNull();
  }

  @Test
  void aPutEvictsAndAStoreKeepsIt() {
    reader.warm(LAMP);
    reader.cache.put(LAMP, "put");
    assertThat(reader.has(LAMP)).isFalse();
    MoltCache<String, String> codes =
        reader.molt.cache(
            "codes",
            String.class,
            own -> own.autoEvict(true).store(true).ttl(Duration.ofMinutes(1)));
    codes.put("ada", "1234");
    writer.write("truncate line");
    assertThat(codes.getIfPresent("ada")).isEqualTo("1234");
  }

  @Test
  void withNoWatcherNothingIsStored() {
    Molt alone = closing(Molt.builder(group).redis(Databases.REDIS.url()).build());
    MoltCache<String, String> cache =
        alone.cache("other", String.class, own -> own.autoEvict(true));
    assertThat(cache.get("key", key -> "first")).isEqualTo("first");
    assertThat(cache.get("key", key -> "second")).isEqualTo("second");
  }

  @Test
  void anotherServiceThatOnlyWritesTakesPart() {
    reader.warm(LAMP);
    Molt billing =
        closing(
            Molt.builder("billing")
                .redis(Databases.REDIS.url())
                .writeTimeout(Duration.ofSeconds(5))
                .build());
    Shop.run(
        AutoEvict.start(billing, ' ' + group.toUpperCase(Locale.ROOT)).watch(writer.pool), RENAME);
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void writesFromBeforeTheMoltWasThereAreSent() {
    reader.warm(LAMP);
    reader.warm(LINES.replace("= 1", "= 2"));
    AutoEvict early = AutoEvict.beforeMolt(group);
    Shop.run(early.watch(writer.pool), RENAME);
    early.attach(
        closing(
            Molt.builder("late")
                .redis(Databases.REDIS.url())
                .readTimeout(Duration.ofSeconds(5))
                .build()));
    assertThat(reader.has(LINES.replace("= 1", "= 2")))
        .as("a start does not empty the caches")
        .isTrue();
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void aWriterWithAnOlderCatalogueStillReachesWhatANewInstanceStores() throws SQLException {
    writer.write("update product set stock = 1 where id = 1");
    behindMolt("create index on product (stock)");
    String byStock = "select id from product where stock = 1 order by id";
    shop(Databases.REDIS.url()).warm(byStock);
    writer.write("update product set stock = 1 where id = 2");
    assertThat(reader.read(byStock)).isEqualTo("1,2");
  }

  @Test
  void aReaderWithAnOlderCatalogueStoresNothingThatANewWriterWouldMiss() throws SQLException {
    behindMolt("create view shown as select name from product where id = 1");
    String shown = "select * from shown";
    reader.warm(shown);
    writer.write("create or replace view shown as select count(*)::text as name from line");
    for (int lines = 1; lines < 5; lines++) {
      assertThat(reader.read(shown)).isEqualTo("" + lines);
      writer.write("insert into line (product_id) values (1)");
    }
    reader.warm(shown);
  }

  @Test
  void theCataloguesQueryLeavesTheApplicationsTransactionAsItWas() throws SQLException {
    Connection own = transaction(writer);
    Shop.run(own, "set transaction isolation level serializable");
    Shop.run(own, RENAME);
    assertThat(Shop.run(own, "show transaction_isolation")).isEqualTo("serializable");
    own.commit();
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void aCatalogueThatCannotBeReadFailsNoStatementAndLeavesNothingStale() throws SQLException {
    String user = "u" + group.substring(0, 8);
    behindMolt(
        "create user %1$s password 'x'; grant all on schema public to %1$s; grant all on product to %1$s; revoke select on pg_catalog.pg_policy from public"
            .formatted(user));
    closing(() -> behindMolt("grant select on pg_catalog.pg_policy to public"));
    Shop limited =
        closing(
            new Shop(
                url.replaceAll("user=.*", "user=" + user + "&password=x"),
                group,
                molt -> molt.redis(Databases.REDIS.url())));
    reader.warm(LAMP);
    Connection own = transaction(limited);
    Shop.run(own, RENAME);
    own.commit();
    assertThat(reader.read(LAMP)).isEqualTo("new");
    assertThat(limited.read("select name from product where id = 2")).isEqualTo("other");
    assertThat(limited.count(CacheEvent.FILL)).isZero();
  }

  @Test
  void everyWayBackToTheConnectionIsWatched() throws SQLException {
    try (Connection connection = writer.database.getConnection();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(LAMP)) {
      assertThat(
              List.of(
                  result.getStatement().getConnection(),
                  connection.getMetaData().getConnection(),
                  connection.unwrap(Connection.class)))
          .allMatch(other -> other == connection);
    }
  }

  @Test
  void aCopyThroughTheDriversOwnApiInvalidates() throws Exception {
    reader.warm(LINES);
    try (Connection connection = writer.database.getConnection()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("copy line (product_id) from stdin", new StringReader("1\n"));
    }
    assertThat(reader.read(LINES)).isEqualTo("1,2");
  }

  @Test
  void aWriteWhileRedisIsAwayCommitsAndIsSentLater() {
    FaultyProxy proxy = closing(FaultyProxy.to(Databases.REDIS.port()));
    Shop cutOff = shop(proxy.url());
    cutOff.warm(LAMP);
    String other = "select name from product where id = 2";
    cutOff.warm(other);
    proxy.refuse();
    cutOff.write(RENAME);
    assertThat(cutOff.read(LAMP)).isEqualTo("new");
    proxy.heal();
    Shop.until("the journal to drain", () -> cutOff.molt.stats().journalDepth() == 0);
    assertThat(reader.has(other)).isTrue();
    assertThat(reader.read(LAMP)).isEqualTo("new");
  }

  @Test
  void itWorksOnClusterAndInProcess() {
    String cluster = closing(ClusterSet.start(0)).url();
    for (Shop shop : List.of(shop(cluster), closing(new Shop(url, group, molt -> {})))) {
      shop.write("update product set name = 'old' where id = 1");
      shop.warm(LAMP);
      shop.write("update product set name = 'x' where id = 2");
      assertThat(shop.has(LAMP)).isTrue();
      shop.write(RENAME);
      assertThat(shop.read(LAMP)).isEqualTo("new");
      shop.warm(LAMP);
      shop.write("do 'begin update product set name = ''any''; end'");
      assertThat(shop.read(LAMP)).isEqualTo("any");
    }
  }

  @Test
  void aTransactionOfManyRowsIsSentAsItsTable() throws SQLException {
    reader.warm(LINES);
    Connection own = transaction(writer);
    try (PreparedStatement insert =
        own.prepareStatement("insert into line (id, product_id) values (?, ?)")) {
      for (int id = 2; id < 5_000; id++) {
        insert.setInt(1, id);
        insert.setInt(2, id == 2 ? 1 : 2);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    long before = Databases.REDIS.commandCount("unlink");
    own.commit();
    assertThat(Databases.REDIS.commandCount("unlink") - before).isBetween(1L, 10L);
    assertThat(reader.read(LINES)).isEqualTo("1,2");
  }

  @Test
  void aKeyWhoseEntriesKeepDyingUnreadIsNotStoredUntilTheWritesStop() {
    reader.warm(LAMP);
    long fills = reader.count(CacheEvent.FILL);
    for (int i = 0; i < 10; i++) {
      writer.write("update product set name = 'v%d' where id = 1".formatted(i));
      assertThat(reader.read(LAMP)).isEqualTo("v" + i);
    }
    assertThat(reader.count(CacheEvent.FILL) - fills).isEqualTo(3);
    assertThat(reader.count(CacheEvent.FUTILE)).isEqualTo(7);
    reader.warm(LAMP);
  }

  @Test
  void itExplainsItselfAndShowsNoValue() {
    Function<String, String> byEmail =
        key -> reader.query("select name from product where email = 'ada@secret.example'");
    reader.warm(LINES);
    reader.cache.get("ada", byEmail);
    assertThat(Databases.REDIS.keys())
        .anyMatch(key -> key.contains("product.email="))
        .noneMatch(key -> key.contains("secret"));
    reader.write("update product set email = 'ada@secret.example' where id = 2");
    reader.write("do 'begin perform ''secret''; end'");

    Explanation all = reader.autoEvict.explain();
    Explanation.OfCache own = all.caches().get("answers");
    assertThat(own.dependsOn())
        .map(Explanation.Count::what)
        .contains("product by email: email, name", "line by product_id: id, product_id");
    assertThat(own.invalidatedBy())
        .contains(new Explanation.Count("update product set email = ? where id = ?", 1));
    assertThat(all.notUnderstood())
        .containsExactly(new Explanation.Count("do ? -- it may change the schema", 1));
    assertThat(all.toString()).doesNotContain("secret");
  }

  @Test
  void springDatasLikeIsUnderstood() {
    String query = "select name from product where name like 'o%' escape '\\' and id = 1";
    reader.warm(query);
    reader.write("update product set name = 'other' where id = 2");
    assertThat(reader.has(query)).isTrue();
    reader.write("update product set name = 'new' where id = 1");
    assertThat(reader.has(query)).isFalse();
  }

  @Test
  void aValueFromAnotherKindOfDatabaseIsNotStored() {
    DataSource other =
        reader.autoEvict.watch(
            answering(
                DataSource.class,
                reader.pool,
                Map.of("getDatabaseProductName", () -> "Oracle", "getURL", () -> "jdbc:oracle")));
    assertThat(reader.cache.get(LAMP, query -> Shop.run(other, query))).isEqualTo("old");
    assertThat(reader.has(LAMP)).isFalse();
  }

  @Test
  void aFailureBeforeAStatementLetsItRunAndInvalidatesEverything() {
    DataSource faulty =
        reader.autoEvict.watch(
            answering(
                DataSource.class,
                reader.pool,
                Map.of(
                    "getMetaData",
                    () -> {
                      throw new UnsupportedOperationException();
                    })));
    reader.warm(LAMP);
    Shop.run(faulty, "update product set name = 'new' where id = 1");
    assertThat(reader.cache.get(LAMP, query -> Shop.run(faulty, query))).isEqualTo("new");
    assertThat(reader.has(LAMP)).isFalse();
  }

  @Test
  void aFailureAfterAWriteDoesNotReachTheApplication() throws SQLException {
    reader.warm(LAMP);
    reader.autoEvict.follow(
        () -> {
          throw new IllegalStateException("No transaction manager");
        },
        () -> null);
    try (Connection connection = reader.database.getConnection()) {
      connection.setAutoCommit(false);
      Shop.run(connection, "update product set name = 'new' where id = 1");
      assertThatCode(connection::close).doesNotThrowAnyException();
    }
    assertThat(reader.has(LAMP)).isFalse();
  }

  /** Has some methods of a data source's connections, and of their metadata, answer otherwise. */
  private static <T> T answering(Class<T> type, Object real, Map<String, Supplier<Object>> own) {
    return type.cast(
        Proxy.newProxyInstance(
            AutoEvictTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (own.containsKey(method.getName())) {
                return own.get(method.getName()).get();
              }
              Object result = method.invoke(real, arguments);
              return method.getName().matches("getConnection|getMetaData")
                  ? answering(method.getReturnType(), result, own)
                  : result;
            }));
  }
}
