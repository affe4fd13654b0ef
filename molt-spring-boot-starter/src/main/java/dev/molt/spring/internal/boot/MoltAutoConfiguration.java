package dev.molt.spring.internal.boot;

import dev.molt.Molt;
import dev.molt.spring.internal.actuator.ActuatorConfiguration;
import dev.molt.spring.internal.adopt.Adopter;
import dev.molt.spring.internal.adopt.ManagerBeans;
import dev.molt.spring.internal.connection.ApplicationRedis;
import dev.molt.spring.internal.connection.RedisUrlCheck;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.intercept.InterceptionConfiguration;
import dev.molt.spring.internal.metrics.MetricsConfiguration;
import dev.molt.spring.internal.settings.MoltSettings;
import dev.molt.spring.internal.sql.SqlConfiguration;
import dev.molt.spring.internal.web.WebConfiguration;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Supplies a {@link Molt}, and puts the application's Spring caches on it. */
@AutoConfiguration
@Conditional(Conditions.Enabled.class)
@EnableConfigurationProperties
@ImportRuntimeHints(MoltHints.class)
@Import({
  InterceptionConfiguration.class,
  ActuatorConfiguration.class,
  MetricsConfiguration.class,
  SqlConfiguration.class,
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
      ApplicationContext context, MoltSettings settings, ConfigurableListableBeanFactory beans) {
    return new MoltFactory(context, settings, existing(context, settings, beans), true).create();
  }

  private static ExistingCaching existing(
      ApplicationContext context, MoltSettings settings, ConfigurableListableBeanFactory beans) {
    if (ApplicationRedis.SPRING_DATA) {
      return beans.getBean(Adopter.class).existing();
    }
    return settings.migrating() || ManagerBeans.declaredMolt(beans).isPresent()
        ? ExistingCaching.fromProperties(context.getEnvironment(), settings.migrating())
        : ExistingCaching.none(null);
  }

  @Bean
  static ManagerChoice moltManagerChoice(Environment environment) {
    return new ManagerChoice(environment);
  }

  @Bean
  static NoCaching moltNoCaching(ConfigurableApplicationContext context) {
    return new NoCaching(context);
  }

  @Bean
  Connections moltConnections(ConfigurableApplicationContext context) {
    return new Connections(context);
  }

  @Bean
  StartUpTable moltStartUpTable(ConfigurableApplicationContext context) {
    return new StartUpTable(context);
  }

  @Bean
  StartUp moltStartUp(ConfigurableListableBeanFactory beans, MoltSettings settings) {
    return new StartUp(beans, settings);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.data.redis.cache.RedisCacheManager")
  static class Adopting {
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Adopter moltAdopter(ConfigurableApplicationContext context) {
      return new Adopter(
          context,
          existing ->
              new MoltFactory(context, context.getBean(MoltSettings.class), existing, false)
                  .create());
    }

    @Bean
    SmartLifecycle moltOwnTemplates(Adopter adopter) {
      return adopter.templates();
    }

    @Bean
    static Facade moltFacade(ConfigurableApplicationContext context, NoCaching noCaching) {
      return new Facade(context.getBeanFactory(), noCaching);
    }
  }
}
