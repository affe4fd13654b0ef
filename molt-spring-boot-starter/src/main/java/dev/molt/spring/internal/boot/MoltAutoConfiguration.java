package dev.molt.spring.internal.boot;

import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.actuator.ActuatorConfiguration;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.spring.internal.connection.RedisUrlCheck;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.intercept.InterceptionConfiguration;
import dev.molt.spring.internal.metrics.MetricsConfiguration;
import dev.molt.spring.internal.settings.MoltSettings;
import dev.molt.spring.internal.web.WebConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Supplies a {@link Molt} and, where Boot would have chosen one, the cache manager. */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
    })
@Conditional(Conditions.Enabled.class)
@EnableConfigurationProperties
@Import({
  InterceptionConfiguration.class,
  ActuatorConfiguration.class,
  MetricsConfiguration.class,
  WebConfiguration.class
})
public class MoltAutoConfiguration {

  @Bean
  static RedisUrlCheck moltRedisUrlCheck(Environment environment) {
    return new RedisUrlCheck(environment);
  }

  @Bean
  MoltSettings moltSettings(ConfigurableApplicationContext context) {
    return MoltSettings.read(context.getEnvironment());
  }

  /** Lazy, so that an application whose caching is off or its own opens no connection. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  Molt molt(
      ApplicationContext context, MoltSettings settings, ObjectProvider<ExistingCaching> existing) {
    // An application that declares its own MoltCacheManager is moving to Molt as well.
    boolean takesOver =
        settings.migrating()
            || context.getBeanNamesForType(MoltCacheManager.class, true, false).length > 0;
    ExistingCaching caching =
        existing.getIfAvailable(
            () ->
                takesOver
                    ? ExistingCaching.read(context, settings.migrating())
                    : ExistingCaching.none());
    return new MoltFactory(context, settings, caching).create();
  }

  @Bean
  BackOffNotice moltBackOffNotice(ApplicationContext context) {
    return new BackOffNotice(context);
  }

  @Bean
  StartUp moltStartUp(ConfigurableListableBeanFactory beans, MoltSettings settings) {
    return new StartUp(beans, settings);
  }

  @Configuration(proxyBeanMethods = false)
  @Conditional(Conditions.CacheType.class)
  @ConditionalOnBean(CacheAspectSupport.class)
  @ConditionalOnMissingBean({CacheManager.class, Cache.class})
  @Import(BootCacheBeans.class)
  static class CacheManagerConfiguration {

    @Bean
    ExistingCaching moltExistingCaching(ApplicationContext context, MoltSettings settings) {
      return ExistingCaching.read(context, settings.migrating());
    }

    @Bean
    MoltCacheManager cacheManager(Molt molt, ExistingCaching existing, ApplicationContext context) {
      MoltCacheManager manager = new MoltCacheManager(molt);
      if (existing.layout().createsMissing()) {
        existing.layout().names().forEach(manager::getCache);
      } else {
        manager.setCacheNames(existing.layout().names());
      }
      for (Object customizers : BootType.CACHE_MANAGER_CUSTOMIZERS.beans(context)) {
        BootType.call(customizers, "customize", manager);
      }
      return manager;
    }
  }
}
