package dev.molt.spring.internal.outbox;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.adapter.Mailbox;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.actuator.MoltInUse;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.compat.ClassPath;
import dev.molt.spring.internal.settings.Given;
import dev.molt.spring.internal.settings.MoltSettings;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.cache.CacheManager;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;

/** Starts the outbox if {@code molt.outbox.enabled} is true and Molt is the cache manager. */
@AutoConfiguration(after = MoltAutoConfiguration.class)
@ConditionalOnBean(MoltSettings.class)
public class OutboxAutoConfiguration {
  private static final Duration SHORTEST = Duration.ofMillis(100);
  private static final Duration LONGEST = Duration.ofHours(1);

  /** A condition would take a mistyped value for "off", so the bean is null instead. */
  @Bean
  @Nullable SmartLifecycle moltOutbox(
      MoltSettings settings,
      ObjectProvider<CacheManager> managers,
      ConfigurableListableBeanFactory beans,
      ObjectProvider<DataSource> databases,
      Transactions transactions) {
    Duration interval =
        settings
            .get("outbox.interval")
            .map(OutboxAutoConfiguration::interval)
            .orElse(Duration.ofSeconds(1));
    Optional<Given> enabled =
        settings.get("outbox.enabled").filter(given -> given.as(Boolean.class));
    if (enabled.isEmpty()) {
      return null;
    }
    List<Molt> molts =
        managers.stream()
            .filter(MoltCacheManager.class::isInstance)
            .map(manager -> ((MoltCacheManager) manager).getMolt())
            .distinct()
            .toList();
    Adoptions adoptions = Adoptions.in(beans);
    adoptions.search();
    // A manager that has a Molt to itself gives its name to that Molt's rows.
    Map<Molt, String> names = new HashMap<>();
    adoptions.molts().forEach((manager, molt) -> names.put(molt, manager));
    molts.forEach(molt -> names.put(molt, ""));
    MoltInUse.bean(beans).ifPresent(molt -> names.replace(molt, ""));
    if (names.isEmpty()) {
      return null; // Caching is off, as in a test.
    }
    if (molts.size() > 1) {
      throw enabled
          .get()
          .rejected("needs all of the application's MoltCacheManagers to share one Molt.");
    }
    DataSource database = databases.getIfUnique();
    if (database == null || !ClassPath.has("org.springframework.jdbc.core.JdbcTemplate")) {
      throw enabled.get().rejected("needs spring-jdbc, and one DataSource or a primary one.");
    }
    boolean single =
        settings.get("outbox.single-database").map(given -> given.as(Boolean.class)).orElse(false);
    if (!single && (Routing.isIn(database) || Routing.isInHibernate(beans))) {
      throw enabled
          .get()
          .rejected(
              "cannot find rows in the databases that a routing DataSource or a tenant's connection leads to. If all writes go to the one that is used with no tenant, set molt.outbox.single-database=true.");
    }
    List<Mailbox> mailboxes =
        names.entrySet().stream()
            .map(one -> Adapters.engineOf(one.getKey()).mailbox(one.getValue()))
            .toList();
    return new JdbcOutbox(mailboxes, database, transactions, interval);
  }

  private static Duration interval(Given given) {
    Duration interval = given.as(Duration.class);
    if (interval.compareTo(SHORTEST) < 0 || interval.compareTo(LONGEST) > 0) {
      throw given.rejected("must be between 100ms and 1h.");
    }
    return interval;
  }
}
