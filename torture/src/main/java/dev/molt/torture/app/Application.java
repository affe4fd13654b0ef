package dev.molt.torture.app;

import dev.molt.CacheBuilder;
import dev.molt.DecoratedMolt;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Configures the application. For {@link Subject#MOLT} the starter wires all of the cache. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableCaching
class Application {
  private static final int NEAR_SIZE = 1000;
  private static final Duration REFRESH_AFTER = Duration.ofMillis(500);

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
    properties.put("torture.subject", assignment.subject().toString());
    if (assignment.subject() == Subject.REDIS_CACHE_MANAGER) {
      properties.put("molt.enabled", false);
      properties.put("spring.cache.type", "redis");
      properties.put("spring.cache.redis.time-to-live", Table.PLAIN.ttl().toString());
      properties.put("spring.data.redis.url", assignment.redisUrl());
      return properties;
    }
    properties.put("torture.weakened", assignment.subject() != Subject.MOLT);
    properties.put("molt.service", "torture");
    properties.put("molt.redis.url", assignment.redisUrl());
    for (Table table : Table.values()) {
      properties.put("molt.caches." + table.cache() + ".ttl", table.ttl().toSeconds() + "s");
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

  @Bean
  @ConditionalOnProperty("torture.weakened")
  Molt weakenedMolt(Assignment assignment) {
    MoltBuilder builder =
        Molt.builder("torture")
            .redis(assignment.redisUrl())
            .trustFailover(assignment.subject() == Subject.NO_HISTORY_CHECK)
            .overrides(Application::sameAsProperties);
    return DecoratedMolt.build(
        builder, (store, scheduler) -> new WeakenedStore(store, scheduler, assignment.subject()));
  }

  private static void sameAsProperties(CacheBuilder<?, ?> cache) {
    Table table = Table.valueOf(cache.name().toUpperCase(Locale.ROOT));
    cache.ttl(table.ttl());
    switch (table) {
      case SCOPED -> cache.scopes("tenant");
      case VARIED -> cache.variants("locale").refreshAfter(REFRESH_AFTER);
      case NEAR -> cache.nearMaxSize(NEAR_SIZE);
      case BRIEF -> cache.jitter(0).earlyRefresh(false);
      default -> {}
    }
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
  Witness witness(Ledger ledger, ObjectProvider<Molt> molt) {
    return new Witness(ledger, molt.getIfAvailable());
  }

  @Bean
  Database database(JdbcTemplate jdbc, Ledger ledger) {
    return new Database(jdbc, ledger);
  }

  @Bean
  Catalog catalog(Database database) {
    return new Catalog(database);
  }

  @Bean
  Tenants tenants() {
    return new Tenants();
  }
}
