package dev.molt.spring.internal.web;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the 503 answer to the web stack that the application runs on. */
@Configuration(proxyBeanMethods = false)
public class WebConfiguration {

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @ConditionalOnClass(name = "org.springframework.web.servlet.HandlerExceptionResolver")
  static class Mvc {
    @Bean
    MvcRefusalResolver moltRefusalResolver() {
      return new MvcRefusalResolver();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class WebFlux {
    @Bean
    WebFluxRefusalHandler moltRefusalHandler() {
      return new WebFluxRefusalHandler();
    }
  }
}
