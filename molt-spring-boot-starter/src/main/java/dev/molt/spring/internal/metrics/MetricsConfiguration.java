package dev.molt.spring.internal.metrics;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds meters and observations when the application has Micrometer. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
public class MetricsConfiguration {
  @Bean
  MoltMetrics moltMetrics(ConfigurableListableBeanFactory beans) {
    return new MoltMetrics(beans);
  }
}
