package dev.molt.spring.internal.outbox;

import com.zaxxer.hikari.HikariDataSource;
import dev.molt.spring.Instance;
import dev.molt.spring.Rows;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** An application with the outbox. As a process, it stops for good just after its commits. */
@EnableCaching
@EnableTransactionManagement
@ImportAutoConfiguration({MoltAutoConfiguration.class, OutboxAutoConfiguration.class})
@Import({Rows.class, Writer.OwnManagers.class})
class Writer {
  /** Stands in for a crash, which comes between the commit and everything that follows it. */
  @SuppressWarnings("serial")
  static class Manager extends DataSourceTransactionManager {
    final transient ThreadLocal<Runnable> afterCommit = ThreadLocal.withInitial(() -> () -> {});

    Manager(DataSource database) {
      super(database);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      super.doCommit(status);
      afterCommit.get().run();
    }

    /** Runs code on a thread that stops after its commit, and returns when it has. */
    void stopAfterCommit(Runnable code, CompletableFuture<?> until) {
      CompletableFuture<Object> committed = new CompletableFuture<>();
      CompletableFuture<?> ended =
          Instance.inBackground(
              () -> {
                afterCommit.set(
                    () -> {
                      committed.complete(null);
                      until.join();
                    });
                try {
                  code.run();
                  throw new AssertionError("Nothing was committed");
                } finally {
                  afterCommit.remove();
                }
              });
      CompletableFuture.anyOf(committed, ended).join();
    }
  }

  @Bean
  DataSource database(Environment environment) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(environment.getProperty("url"));
    pool.setMinimumIdle(1);
    return pool;
  }

  @Bean
  Manager transactionManager(DataSource database) {
    return new Manager(database);
  }

  /** With {@code --plain-port}, the application has two managers of its own, each with a Molt. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty("plain-port")
  static class OwnManagers {
    @Bean
    LettuceConnectionFactory redis(Environment environment) {
      return new LettuceConnectionFactory(
          "127.0.0.1", environment.getRequiredProperty("plain-port", Integer.class));
    }

    @Bean
    @Primary
    RedisCacheManager cacheManager(LettuceConnectionFactory redis) {
      return RedisCacheManager.create(redis);
    }

    @Bean
    RedisCacheManager second(LettuceConnectionFactory redis) {
      return RedisCacheManager.create(redis);
    }
  }

  static ConfigurableApplicationContext start(String... arguments) {
    SpringApplication application = new SpringApplication(Writer.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    application.setBannerMode(Banner.Mode.OFF);
    application.setRegisterShutdownHook(false);
    application.setDefaultProperties(
        Map.of(
            "molt.outbox.enabled",
            "true",
            "molt.redis.read-timeout",
            "5s",
            "molt.redis.write-timeout",
            "10s"));
    return application.run(arguments);
  }

  public static void main(String[] arguments) {
    ConfigurableApplicationContext app = start(arguments);
    CompletableFuture<Void> never = new CompletableFuture<>();
    app.getBean(Manager.class)
        .stopAfterCommit(() -> app.getBean(Rows.class).update("killed", "new"), never);
    System.out.println("committed");
    never.join();
  }
}
