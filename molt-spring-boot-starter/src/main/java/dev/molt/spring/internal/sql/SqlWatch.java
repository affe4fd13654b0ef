package dev.molt.spring.internal.sql;

import dev.molt.Molt;
import dev.molt.jdbc.AutoEvict;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.compat.ClassPath;
import dev.molt.spring.internal.settings.Given;
import dev.molt.spring.internal.settings.MoltSettings;
import dev.molt.spring.internal.tx.Transactions;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.PriorityOrdered;

/**
 * Puts an {@link AutoEvict} between the application's data sources and its Molts. It does nothing
 * unless a property asks for it.
 */
public final class SqlWatch
    implements BeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {
  private final ConfigurableListableBeanFactory beans;
  private final @Nullable Given reason;
  private final @Nullable AutoEvict autoEvict;
  private final @Nullable DataSources dataSources;
  private final Set<Molt> attached = ConcurrentHashMap.newKeySet();
  private final Set<String> watched = ConcurrentHashMap.newKeySet();

  SqlWatch(ConfigurableApplicationContext context) {
    beans = context.getBeanFactory();
    MoltSettings settings = MoltSettings.readKnown(context.getEnvironment());
    reason = settings.watchingSql().orElse(null);
    autoEvict =
        reason == null
            ? null
            : AutoEvict.beforeMolt(settings.text("sql.group").orElse(AutoEvict.DEFAULT_GROUP));
    dataSources = autoEvict == null ? null : new DataSources(autoEvict);
  }

  /** Returns the application's, if it is on. */
  public static Optional<AutoEvict> in(BeanFactory beans) {
    return Optional.ofNullable(beans.getBeanProvider(SqlWatch.class).getIfAvailable())
        .map(watch -> watch.autoEvict);
  }

  public void attach(Molt molt) {
    if (autoEvict != null && attached.add(molt)) {
      autoEvict.attach(molt);
    }
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (autoEvict != null
        && ClassPath.has("org.hibernate.Session")
        && ClassPath.has("org.springframework.orm.jpa.EntityManagerHolder")) {
      HibernateCaches.watch(bean, autoEvict);
    }
    return bean;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (autoEvict == null || dataSources == null) {
      return bean;
    }
    if (bean instanceof Molt molt) {
      if (!attached.contains(molt) && reason != null && !reason.setting().equals("sql.watch")) {
        throw reason.rejected(
            "is not applied, because the application builds its own Molt. Set autoEvict there, and molt.sql.watch=true in its place.");
      }
      attach(molt);
    } else if (bean instanceof DataSource source) {
      watched.add(name);
      // Whatever writes while it shuts down must still find Molt open.
      for (String molt : beans.getBeanNamesForType(Molt.class, false, false)) {
        beans.registerDependentBean(molt, name);
      }
      return dataSources.watched(source);
    } else if (ClassPath.has("org.apache.ibatis.session.SqlSessionFactory")) {
      MyBatisCaches.watch(bean, autoEvict);
    }
    return bean;
  }

  @Override
  public void afterSingletonsInstantiated() {
    if (autoEvict == null || reason == null) {
      return;
    }
    if (ClassPath.find("io.r2dbc.spi.ConnectionFactory")
        .filter(type -> beans.getBeanNamesForType(type).length > 0)
        .isPresent()) {
      throw reason.rejected(
          "cannot be on beside R2DBC, whose statements Molt does not see. Switch it off and keep the evicts, or use JDBC alone.");
    }
    checkDataSources(reason);
    Transactions transactions = beans.getBean(Transactions.class);
    autoEvict.follow(transactions::onThisThread, transactions::outboxOfThisThread);
    // With lazy initialization, a write could come before the first cached call.
    var unused = beans.getBeansOfType(CacheManager.class);
    Adoptions.in(beans).search();
    if (attached.isEmpty() && reason.setting().equals("sql.watch")) {
      attach(beans.getBean(Molt.class));
    }
    autoEvict.allAttached();
  }

  /** A test slice has no database, and needs none. */
  private void checkDataSources(Given reason) {
    Set<String> names = beans.getBeansOfType(DataSource.class).keySet();
    for (String name : names) {
      if (!watched.contains(name)) {
        throw reason.rejected(
            "needs to watch the DataSource '%s', which was made before Molt could. Declare it as a bean that no post-processor depends on."
                .formatted(name));
      }
    }
    if (names.isEmpty()) {
      LoggerFactory.getLogger(SqlWatch.class)
          .warn("auto-evict is on, but there is no DataSource bean to watch.");
    }
  }

  /** It comes early, so that it is there before anything asks for a data source. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
