package dev.molt.spring.internal.actuator;

import dev.molt.spring.internal.compat.BootType;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds the endpoint and the health indicator when the application has Actuator. */
@Configuration(proxyBeanMethods = false)
public class ActuatorConfiguration {

  @Bean
  @Conditional(HealthEnabled.class)
  @ConditionalOnMissingBean(name = "moltHealthIndicator")
  MoltHealth moltHealthIndicator(ConfigurableListableBeanFactory beans) {
    return new MoltHealth(beans);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.data.redis.connection.RedisConnectionFactory")
  @Conditional(RedisHealthNotChosen.class)
  static class RedisHealth {
    @Bean
    static RedisHealthSoftener moltRedisHealthSoftener(ConfigurableListableBeanFactory beans) {
      return new RedisHealthSoftener(beans);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static class Endpoints {
    @Bean
    @ConditionalOnAvailableEndpoint
    MoltEndpoint moltEndpoint(ConfigurableListableBeanFactory beans) {
      return new MoltEndpoint(beans);
    }

    @Bean
    StrictArguments moltStrictArguments() {
      return new StrictArguments();
    }
  }

  /** Boot's {@code @ConditionalOnEnabledHealthIndicator}, which moved. */
  static final class HealthEnabled implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata on) {
      Binder properties = Binder.get(context.getEnvironment());
      return BootType.HEALTH_INDICATOR.find().isPresent()
          && properties
              .bind("management.health.molt.enabled", Boolean.class)
              .orElse(
                  properties
                      .bind("management.health.defaults.enabled", Boolean.class)
                      .orElse(true));
    }
  }

  /** An application that asks for Boot's Redis indicator by name keeps it as it is. */
  static final class RedisHealthNotChosen implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata on) {
      return !context.getEnvironment().containsProperty("management.health.redis.enabled");
    }
  }
}
