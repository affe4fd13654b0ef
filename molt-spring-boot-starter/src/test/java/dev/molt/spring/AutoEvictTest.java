package dev.molt.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import dev.molt.spring.internal.outbox.OutboxAutoConfiguration;
import dev.molt.spring.internal.sql.SqlWatch;
import dev.molt.testkit.FaultyProxy;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.CacheNamespace;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.SqlSessionFactory;
import org.awaitility.Awaitility;
import org.h2.jdbc.JdbcConnection;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.spi.support.DomainDataStorageAccess;
import org.hibernate.cache.spi.support.RegionFactoryTemplate;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * An application with {@code @Cacheable} and no evict: JPA with open-in-view, MyBatis and {@code
 * JdbcTemplate}, on a pool of two.
 */
class AutoEvictTest implements Instance.InPlace {
  private final String service = Instance.fresh();
  private final String url = "jdbc:h2:mem:" + service + ";DB_CLOSE_DELAY=-1";
  private final List<Instance> started = new ArrayList<>();
  private Instance first;
  private Owners reader;
  private Owners writer;

  @Entity(name = "Owner")
  static class Owner implements Serializable {
    private static final long serialVersionUID = 1L;

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public long id;

    public String name;
    @ElementCollection public List<String> pets = new ArrayList<>();
  }

  interface Mapper {
    @Select("select name from Owner where id = #{id}")
    String name(long id);

    @Update("update Owner set name = #{param2} where id = #{param1}")
    void rename(long id, String name);
  }

  @CacheNamespace
  interface CachingMapper {
    @Select("select name from Owner where id = #{id}")
    String name(long id);
  }

  /** A second-level cache in a map. */
  static class Regions extends RegionFactoryTemplate {
    private static final long serialVersionUID = 1L;

    @Override
    protected DomainDataStorageAccess createDomainDataStorageAccess(
        DomainDataRegionConfig config, DomainDataRegionBuildingContext context) {
      Map<Object, Object> held = new ConcurrentHashMap<>();
      return new DomainDataStorageAccess() {
        @Override
        public Object getFromCache(Object key, SharedSessionContractImplementor session) {
          return held.get(key);
        }

        @Override
        public void putIntoCache(
            Object key, Object value, SharedSessionContractImplementor session) {
          held.put(key, value);
        }

        @Override
        public boolean contains(Object key) {
          return held.containsKey(key);
        }

        @Override
        public void evictData() {
          held.clear();
        }

        @Override
        public void evictData(Object key) {
          held.remove(key);
        }

        @Override
        public void release() {}
      };
    }

    @Override
    protected StorageAccess createQueryResultsRegionStorageAccess(
        String name, SessionFactoryImplementor factory) {
      return createDomainDataStorageAccess(null, null);
    }

    @Override
    protected StorageAccess createTimestampsRegionStorageAccess(
        String name, SessionFactoryImplementor factory) {
      return createDomainDataStorageAccess(null, null);
    }

    @Override
    protected void prepareForUse(SessionFactoryOptions options, Map<String, Object> values) {}

    @Override
    protected void releaseFromUse() {}
  }

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class Data {
    @Bean
    LocalContainerEntityManagerFactoryBean entityManagerFactory(
        DataSource pool, Environment environment) {
      var factory = Requests.hibernate(pool, Owner.class);
      if (environment.containsProperty("second-level")) {
        factory.setJpaPropertyMap(
            Map.of(
                "hibernate.cache.region.factory_class",
                new Regions(),
                "jakarta.persistence.sharedCache.mode",
                "ALL"));
      }
      return factory;
    }

    @Bean
    PlatformTransactionManager transactionManager(EntityManagerFactory factory) {
      return new JpaTransactionManager(factory);
    }

    @Bean
    SqlSessionFactory sessions(DataSource pool) throws Exception {
      SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
      factory.setDataSource(pool);
      SqlSessionFactory built = factory.getObject();
      built.getConfiguration().addMapper(Mapper.class);
      built.getConfiguration().addMapper(CachingMapper.class);
      return built;
    }
  }

  static class Owners {
    @PersistenceContext EntityManager entities;
    private final JdbcTemplate jdbc;
    private final SqlSessionTemplate myBatis;
    private final AtomicInteger loads = new AtomicInteger();

    Owners(DataSource pool, SqlSessionFactory sessions) {
      jdbc = new JdbcTemplate(pool);
      myBatis = new SqlSessionTemplate(sessions);
    }

    public int loads() {
      return loads.get();
    }

    public Owner entity(long id) {
      return entities.find(Owner.class, id);
    }

    public String read(String way, long id) {
      return switch (way) {
        case "JPA" -> entity(id).name;
        case "MyBatis" -> myBatis.getMapper(Mapper.class).name(id);
        case "MyBatis with a cache" -> myBatis.getMapper(CachingMapper.class).name(id);
        default -> jdbc.queryForObject("select name from Owner where id = ?", String.class, id);
      };
    }

    @Cacheable("names")
    public String name(String way, long id) {
      loads.incrementAndGet();
      return read(way, id);
    }

    @Cacheable("pairs")
    public String pair(String way) {
      loads.incrementAndGet();
      return read(way, 1) + read("JDBC", 2);
    }

    @Cacheable("futures")
    public CompletableFuture<String> later(long id) {
      loads.incrementAndGet();
      return CompletableFuture.supplyAsync(() -> read("JDBC", id));
    }

    @Cacheable("pets")
    @Transactional(readOnly = true)
    public List<String> pets(long id) {
      loads.incrementAndGet();
      return new ArrayList<>(entity(id).pets);
    }

    @Transactional
    public void rename(String way, long id, String name) {
      switch (way) {
        case "JPA" -> entity(id).name = name;
        case "MyBatis" -> myBatis.getMapper(Mapper.class).rename(id, name);
        default -> jdbc.update("update Owner set name = ? where id = ?", name, id);
      }
    }

    @Transactional
    @CachePut(
        cacheNames = "names",
        key = "new org.springframework.cache.interceptor.SimpleKey('JPA', #id)")
    public String renameAndPut(long id, String name) {
      entity(id).name = name;
      return name;
    }

    @Transactional
    public void add(String name) {
      Owner owner = new Owner();
      owner.name = name;
      entities.persist(owner);
    }

    @Transactional
    public <T> T inTransaction(Supplier<T> body) {
      return body.get();
    }
  }

  private HikariDataSource pool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(2);
    return pool;
  }

  private Instance instance(
      Consumer<Instance.Builder> settings, Supplier<DataSource> database, Class<?>... more) {
    Instance.Builder builder =
        Instance.of(service)
            .laidOutFor(this)
            .property("molt.defaults.auto-evict", "true")
            .property("molt.sql.group", service)
            .bean(DataSource.class, database.get());
    settings.accept(builder);
    Instance app =
        builder.start(
            Stream.concat(Stream.of(Data.class, Owners.class), Stream.of(more))
                .toArray(Class<?>[]::new));
    started.add(app);
    return app;
  }

  private void start(
      Consumer<Instance.Builder> settings, Supplier<DataSource> database, Class<?>... more) {
    first = instance(settings, database, more);
    reader = first.bean(Owners.class);
    writer = instance(settings, database, more).bean(Owners.class);
    writer.add("old");
    writer.add("other");
  }

  private void start() {
    start(builder -> {}, this::pool);
  }

  @AfterEach
  void stop() {
    started.forEach(Instance::close);
  }

  private <T> T request(Supplier<T> handler) {
    return Requests.inView(first, handler);
  }

  private boolean hits(Supplier<?> call) {
    int before = reader.loads();
    assertThat(request(call)).isNotNull();
    return reader.loads() == before;
  }

  private void warm(Supplier<?> call) {
    until("a hit", () -> hits(call));
  }

  @ParameterizedTest
  @ValueSource(strings = {"in-place", "compact"})
  void aWriteReachesItsOwnRowAloneWhateverReadsOrWrites(String layout) {
    start(builder -> builder.property("molt.defaults.layout", layout), this::pool);
    List<String> ways = List.of("JPA", "MyBatis", "JDBC");
    for (String writing : ways) {
      ways.forEach(way -> warm(() -> reader.name(way, 1)));
      writer.rename(writing, 2, "other by " + writing);
      writer.add("more");
      assertThat(ways).allMatch(way -> hits(() -> reader.name(way, 1)));
      writer.rename(writing, 1, writing);
      assertThat(ways).map(way -> request(() -> reader.name(way, 1))).containsOnly(writing);
    }
    assertThat(SqlWatch.in(first.beans()).orElseThrow().explain().notUnderstood())
        .noneMatch(one -> one.what().matches("(select|insert|update).*Owner.*|\\(.*"));
  }

  @Test
  void withoutTheSettingTheSameApplicationIsStaleAndItsDataSourceIsLeftAlone() {
    start(builder -> builder.property("molt.defaults.auto-evict", "false"), this::pool);
    warm(() -> reader.name("JPA", 1));
    writer.rename("JPA", 1, "new");
    assertThat(request(() -> reader.name("JPA", 1))).isEqualTo("old");
    assertThat(first.bean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
  }

  @Test
  void aLazyCollectionAndAFutureOnAnotherThreadCount() {
    start();
    warm(() -> reader.pets(1));
    warm(() -> reader.later(1).join());
    writer.inTransaction(() -> writer.entity(1).pets.add("Leo"));
    assertThat(reader.pets(1)).containsExactly("Leo");
    writer.rename("JPA", 1, "new");
    assertThat(reader.later(1).join()).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis"})
  void aLoadDependsOnWhatItsSessionHadReadBefore(String way) {
    start();
    warm(() -> reader.name(way, 2));
    reader.inTransaction(() -> reader.read(way, 1) + reader.pair(way));
    assertThat(hits(() -> reader.pair(way))).isTrue();
    writer.rename("JDBC", 1, "new");
    assertThat(request(() -> reader.pair(way))).isEqualTo("newother");
  }

  @Test
  void aViewThatHoldsAnOldEntityStoresNothingFromIt() {
    start();
    warm(() -> reader.name("JPA", 2));
    String seen =
        request(
            () -> {
              reader.entity(1);
              Instance.runElsewhere(() -> writer.rename("JPA", 1, "new"));
              return reader.pair("JPA");
            });
    assertThat(seen).isEqualTo("oldother");
    assertThat(request(() -> reader.pair("JPA"))).isEqualTo("newother");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis", "JDBC"})
  void aTransactionDoesNotHitWhatItHasChangedFlushedOrNot(String way) {
    start();
    warm(() -> reader.name(way, 1));
    assertThatThrownBy(
            () ->
                reader.inTransaction(
                    () -> {
                      for (String name : List.of("mine", "mine again")) {
                        reader.rename(way, 1, name);
                        assertThat(reader.name(way, 1)).isEqualTo(name);
                        assertThat(Instance.elsewhere(() -> writer.name(way, 1))).isEqualTo("old");
                      }
                      throw new IllegalStateException("rolls back");
                    }))
        .hasMessage("rolls back");
    assertThat(request(() -> reader.name(way, 1))).isEqualTo("old");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis", "JDBC"})
  void aTransactionUsesWhatItLoadedAfterItsWriteUntilItWritesAgain(String way) {
    start();
    warm(() -> reader.name(way, 2));
    reader.inTransaction(
        () -> {
          reader.rename("JDBC", 1, "mine");
          assertThat(reader.name(way, 1)).isEqualTo("mine");
          int loads = reader.loads();
          assertThat(reader.name(way, 1)).isEqualTo("mine");
          assertThat(reader.loads()).isEqualTo(loads);
          assertThat(CompletableFuture.supplyAsync(() -> writer.name(way, 1)).join())
              .isEqualTo("old");
          reader.rename(way, 1, "later");
          assertThat(reader.name(way, 1)).isEqualTo("later");
          return null;
        });
    assertThat(writer.name(way, 1)).isEqualTo("later");
  }

  @Test
  void whatATransactionLoadedAfterItsWriteGoesWithAnothersCommit() {
    start();
    warm(() -> reader.name("JDBC", 2));
    reader.inTransaction(
        () -> {
          reader.rename("JDBC", 1, "mine");
          assertThat(reader.pair("JDBC")).isEqualTo("mineother");
          CompletableFuture.runAsync(() -> writer.rename("JDBC", 2, "theirs")).join();
          assertThat(reader.pair("JDBC")).isEqualTo("minetheirs");
          return null;
        });
  }

  @Test
  void whatATransactionLoadedAfterItsWriteGoesWithARollbackToASavepoint() {
    start();
    warm(() -> reader.name("JDBC", 2));
    ConnectionCallback<String> undone =
        connection -> {
          reader.rename("JDBC", 1, "kept");
          Savepoint before = connection.setSavepoint();
          reader.rename("JDBC", 1, "undone");
          assertThat(reader.name("JDBC", 1)).isEqualTo("undone");
          connection.rollback(before);
          return reader.name("JDBC", 1);
        };
    JdbcTemplate jdbc = new JdbcTemplate(first.bean(DataSource.class));
    assertThat(reader.inTransaction(() -> jdbc.execute(undone))).isEqualTo("kept");
  }

  private Cache byHand() {
    return first.bean(CacheManager.class).getCache("byHand");
  }

  private String loadByHand(Supplier<String> query) {
    String name = byHand().get(1, String.class);
    if (name == null) {
      name = query.get();
      byHand().put(1, name);
    }
    return name;
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis", "JDBC"})
  void aValueThatCodeLoadsByHandGoesWithItsRowAndNoOther(String way) {
    start();
    until(
        "a hit",
        () ->
            request(() -> loadByHand(() -> reader.read(way, 1)))
                .equals(byHand().get(1, String.class)));
    writer.rename("JDBC", 2, "another");
    assertThat(byHand().get(1, String.class)).isEqualTo("old");
    writer.rename("JDBC", 1, "new");
    assertThat(byHand().get(1)).isNull();
    assertThat(byHand().get(1)).isNull();
    assertThat(request(() -> loadByHand(() -> reader.read(way, 1)))).isEqualTo("new");
  }

  @Test
  void aLoadByHandThatAWriteOvertakesIsNotStored() {
    start();
    warm(() -> reader.name("JDBC", 2));
    loadByHand(
        () -> {
          String name = reader.read("JDBC", 1);
          CompletableFuture.runAsync(() -> writer.rename("JDBC", 1, "new")).join();
          return name;
        });
    assertThat(byHand().get(1)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis with a cache"})
  void aLoadByHandThatASecondLevelCacheMayHaveAnsweredIsNotStored(String way) {
    start(builder -> builder.property("second-level", "on"), this::pool);
    warm(() -> reader.name("JDBC", 2));
    request(() -> reader.read(way, 1));
    assertThat(request(() -> loadByHand(() -> reader.read(way, 1)))).isEqualTo("old");
    assertThat(byHand().get(1)).isNull();
  }

  @Test
  void aLoadByHandThroughTheDriversOwnConnectionIsNotStored() {
    start();
    warm(() -> reader.name("JDBC", 2));
    ConnectionCallback<String> unseen =
        connection -> {
          Connection own = connection.unwrap(JdbcConnection.class);
          return new JdbcTemplate(new SingleConnectionDataSource(own, true))
              .queryForObject("select 'unseen'", String.class);
        };
    loadByHand(() -> new JdbcTemplate(first.bean(DataSource.class)).execute(unseen));
    assertThat(byHand().get(1)).isNull();
  }

  @Test
  void aLoadByHandGoesWithTheCachedValuesThatItRead() {
    start();
    warm(() -> reader.name("JDBC", 2));
    loadByHand(() -> reader.read("JDBC", 1) + reader.name("JDBC", 2));
    writer.rename("JDBC", 2, "new");
    assertThat(byHand().get(1)).isNull();
  }

  @Test
  void aValueThatCodeHasNotLoadedIsKeptUnlessTheCacheIsNamed() {
    start();
    loadByHand(() -> "a code");
    writer.rename("JDBC", 1, "new");
    assertThat(byHand().get(1, String.class)).isEqualTo("a code");

    first =
        instance(builder -> builder.property("molt.caches.byHand.auto-evict", "true"), this::pool);
    byHand().put(2, "new");
    assertThat(byHand().get(2)).isNull();
  }

  @Test
  void aValueThatWasPutDoesNotOutliveItsRow() {
    start();
    writer.renameAndPut(1, "put");
    assertThat(request(() -> reader.name("JPA", 1))).isEqualTo("put");
    writer.rename("JDBC", 1, "new");
    assertThat(request(() -> reader.name("JPA", 1))).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JPA", "MyBatis with a cache"})
  void whatASecondLevelCacheMayHaveAnsweredIsNotStored(String way) {
    start(builder -> builder.property("second-level", "on"), this::pool);
    warm(() -> reader.name("JDBC", 2));
    request(() -> reader.read(way, 1));
    assertThat(request(() -> reader.pair(way))).isEqualTo("oldother");
    assertThat(hits(() -> reader.pair(way))).isFalse();
  }

  @Test
  void aPoolKeepsItsTypeAndWhatBootsMetricsRead() throws SQLException {
    start();
    DataSource bean = first.bean(DataSource.class);
    assertThat(bean)
        .isInstanceOf(HikariDataSource.class)
        .isSameAs(bean.unwrap(HikariDataSource.class));
    assertThat(new DirectFieldAccessor(bean).getPropertyValue("pool")).isNotNull();
  }

  @Test
  void aRoutingDataSourceBehindALazyOneIsWatched() {
    start(
        builder -> {},
        () -> {
          AbstractRoutingDataSource routing =
              new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                  return TransactionSynchronizationManager.isCurrentTransactionReadOnly();
                }
              };
          routing.setTargetDataSources(
              Map.of(
                  true,
                  new DriverManagerDataSource(url),
                  false,
                  new DriverManagerDataSource(url + ";LOCK_TIMEOUT=9000")));
          routing.afterPropertiesSet();
          return new LazyConnectionDataSourceProxy(routing);
        });
    assertThat(first.bean(DataSource.class))
        .isExactlyInstanceOf(LazyConnectionDataSourceProxy.class);
    warm(() -> reader.pets(1));
    writer.inTransaction(() -> writer.entity(1).pets.add("Leo"));
    assertThat(reader.pets(1)).containsExactly("Leo");
  }

  @Test
  void theOutboxCarriesWhatHibernateFlushesAtTheCommit() {
    new ResourceDatabasePopulator(new ClassPathResource("dev/molt/spring/outbox/h2.sql"))
        .execute(new DriverManagerDataSource(url));
    Consumer<Instance.Builder> outbox =
        builder ->
            builder
                .property("molt.outbox.enabled", "true")
                .property("molt.outbox.interval", "100ms");
    start(outbox, this::pool, OutboxAutoConfiguration.class);
    try (FaultyProxy proxy = FaultyProxy.to(Instance.redis().port())) {
      Owners cutOff =
          instance(
                  outbox.andThen(builder -> builder.port(proxy.port())),
                  this::pool,
                  OutboxAutoConfiguration.class)
              .bean(Owners.class);
      warm(() -> reader.name("JPA", 1));
      proxy.refuse();
      cutOff.rename("JPA", 1, "new");
      until(
          "another instance to deliver the row",
          () -> request(() -> reader.name("JPA", 1)).equals("new"));
      proxy.heal();
      started.remove(2).close();
    }
  }

  @Test
  void r2dbcIsRefused() {
    assertThatThrownBy(
            () ->
                instance(
                    builder ->
                        builder.bean(
                            io.r2dbc.spi.ConnectionFactory.class,
                            io.r2dbc.h2.H2ConnectionFactory.inMemory(Instance.fresh())),
                    this::pool))
        .hasMessageContainingAll("molt.defaults.auto-evict", "cannot be on beside R2DBC");
  }

  @Test
  void aServiceWithNoCacheTakesPartWithOneProperty() {
    start();
    warm(() -> reader.name("JPA", 1));
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(MoltAutoConfiguration.class))
        .withBean(DataSource.class, this::pool)
        .withPropertyValues(
            "molt.service=billing",
            "molt.sql.watch=true",
            "molt.sql.group=" + service,
            "molt.redis.url=" + Instance.redis().url(),
            "molt.redis.write-timeout=10s")
        .run(
            billing ->
                new JdbcTemplate(billing.getBean(DataSource.class))
                    .update("update Owner set name = 'billed' where id = 1"));
    assertThat(request(() -> reader.name("JPA", 1))).isEqualTo("billed");
  }

  private static void until(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30))
        .until(condition);
  }
}
