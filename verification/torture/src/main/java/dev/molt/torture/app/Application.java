package dev.molt.torture.app;

import dev.molt.Molt;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spring.ScopeResolver;
import dev.molt.spring.internal.sql.SqlWatch;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.data.redis.ClientResourcesBuilderCustomizer;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** Configures the application. For {@link Subject#MOLT} the starter wires all of the cache. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(
    exclude = {HibernateJpaAutoConfiguration.class, R2dbcAutoConfiguration.class})
@EnableCaching
@Import({
  Stacks.class,
  Stacks.Reactive.class,
  Stacks.MyBatis.class,
  Application.TransactionOutside.class
})
class Application {
  private static final int NEAR_SIZE = 16;
  private static final Duration REFRESH_AFTER = Duration.ofMillis(500);

  /** One process has the other order of advice than Boot's. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty("torture.transaction-outside")
  @EnableTransactionManagement(proxyTargetClass = true, order = 0)
  static class TransactionOutside {}

  static ConfigurableApplicationContext start(Assignment assignment) {
    return new SpringApplicationBuilder(Application.class)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false)
        .properties(properties(assignment))
        .initializers(context -> context.getBeanFactory().registerSingleton("task", assignment))
        .run();
  }

  private static Map<String, Object> properties(Assignment assignment) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("logging.level.root", "error");
    properties.put("spring.data.redis.repositories.enabled", false);
    properties.put("spring.datasource.url", assignment.jdbcUrl());
    properties.put("spring.datasource.hikari.connection-init-sql", "set lock_timeout = 200");
    properties.put("spring.datasource.hikari.maximum-pool-size", 24);
    properties.put("spring.datasource.hikari.minimum-idle", 2);
    properties.put("torture.transaction-outside", assignment.process() == 1);
    properties.put("torture.stacks", assignment.usesAllStacks());
    properties.put("torture.r2dbc", assignment.usesAllStacks() && !assignment.autoEvict());
    properties.put("torture.mybatis", assignment.usesAllStacks() && assignment.autoEvict());
    properties.put("torture.subject", assignment.subject().toString());
    connect(RedisEndpoint.parse(assignment.redisUrl()), properties);
    boolean own =
        assignment.mode() != Mode.COMPACT && assignment.subject() != Subject.REDIS_CACHE_MANAGER;
    properties.put("torture.own-manager", own);
    properties.put("spring.cache.type", "redis");
    properties.put("spring.cache.redis.time-to-live", Table.PLAIN.ttl().toString());
    if (!assignment.hasMolt()) {
      properties.put("molt.enabled", false);
      // On its defaults, Lettuce would sit out most faults and never find a new primary.
      properties.put("spring.data.redis.timeout", "1s");
      properties.put("spring.data.redis.lettuce.cluster.refresh.period", "1s");
      return properties;
    }
    properties.put(
        "torture.wrapped", assignment.subject() != Subject.MOLT || assignment.mode() == Mode.MIXED);
    properties.put("molt.service", "torture");
    properties.put("molt.defaults.auto-evict", assignment.autoEvict());
    properties.put("molt.outbox.enabled", assignment.usesAllStacks());
    if (assignment.mode() == Mode.COMPACT) {
      properties.put("molt.defaults.layout", "compact");
      properties.put("molt.caches.brief.ttl", Table.BRIEF.ttl().toString());
    }
    properties.put("molt.caches.scoped.scopes", "tenant");
    properties.put("molt.caches.varied.variants", "locale");
    properties.put("molt.caches.varied.refresh-after", REFRESH_AFTER.toString());
    properties.put("molt.caches.near.near.max-size", NEAR_SIZE);
    // A value that lives its whole TTL is the sharpest test of that limit.
    properties.put("molt.caches.brief.jitter", 0);
    properties.put("molt.caches.brief.early-refresh", false);
    return properties;
  }

  private static void connect(RedisEndpoint redis, Map<String, Object> properties) {
    String hosts = redis.hosts().stream().map(Object::toString).collect(Collectors.joining(","));
    switch (redis.topology()) {
      case REPLICATED -> throw new IllegalArgumentException("No deployment is a fixed list");
      case STANDALONE -> properties.put("spring.data.redis.url", redis.toString());
      case SENTINEL -> {
        properties.put("spring.data.redis.sentinel.master", Objects.requireNonNull(redis.master()));
        properties.put("spring.data.redis.sentinel.nodes", hosts);
      }
      case CLUSTER -> properties.put("spring.data.redis.cluster.nodes", hosts);
    }
  }

  @Bean
  @ConditionalOnProperty("torture.own-manager")
  RedisCacheManager cacheManager(
      RedisConnectionFactory factory, Assignment assignment, Ledger ledger) {
    return OwnManager.create(factory, assignment, ledger);
  }

  @Bean
  @ConditionalOnProperty("torture.wrapped")
  static StoreSwap storeSwap(Assignment assignment, SqlWatch sql) {
    return new StoreSwap(assignment, sql);
  }

  @Bean
  @ConditionalOnProperty(name = "torture.subject", havingValue = "no-transactions")
  JdbcTransactionManager hiddenTransactions(DataSource source) {
    JdbcTransactionManager manager = new JdbcTransactionManager(source);
    manager.setTransactionSynchronization(JdbcTransactionManager.SYNCHRONIZATION_NEVER);
    return manager;
  }

  @Bean
  Ledger ledger(Assignment assignment) {
    return new Ledger(assignment.ledger());
  }

  @Bean
  Witness witness(
      Ledger ledger, ObjectProvider<Molt> molt, Assignment assignment, Database database) {
    return assignment.isPlainProcess()
        ? new PlainWitness(ledger, database)
        : new Witness(ledger, molt.getIfAvailable());
  }

  @Bean
  Database database(JdbcTemplate jdbc, Ledger ledger, Assignment assignment) {
    return new Database(jdbc, ledger, assignment);
  }

  @Bean
  Catalog catalog(Database database) {
    return new Catalog(database);
  }

  @Bean
  Pages pages() {
    return new Pages();
  }

  @Bean
  Demarcated demarcated(Database database) {
    return new Demarcated(database);
  }

  @Bean
  ClientResourcesBuilderCustomizer badNetwork(Ledger ledger, Assignment assignment) {
    return resources -> resources.nettyCustomizer(new BadNetwork(ledger, assignment.process()));
  }

  @Bean
  Tenants tenants() {
    return new Tenants();
  }

  @Bean
  @ConditionalOnProperty(name = "molt.enabled", matchIfMissing = true)
  ScopeResolver scopes(Tenants tenants) {
    return tenants::resolve;
  }
}
