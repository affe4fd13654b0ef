package dev.molt.spring.internal.sql;

import dev.molt.jdbc.AutoEvict;
import dev.molt.spring.internal.settings.MoltSettings;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Declares what {@code auto-evict} needs. */
@Configuration(proxyBeanMethods = false)
public class SqlConfiguration {
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static SqlWatch moltSqlWatch(ConfigurableApplicationContext context) {
    return new SqlWatch(context);
  }

  /** Holds if a property asks for it. */
  static final class Watching implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return MoltSettings.readKnown((ConfigurableEnvironment) context.getEnvironment())
          .watchingSql()
          .isPresent();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @Conditional(Watching.class)
  static class Web {
    @Bean
    OwnRequests moltOwnRequests(BeanFactory beans) {
      return new OwnRequests(SqlWatch.in(beans).orElseThrow());
    }
  }

  /** A thread that serves a request does no work for another thread's load. */
  record OwnRequests(AutoEvict autoEvict) implements Filter, Ordered {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      try (var unused = autoEvict.ownWork()) {
        chain.doFilter(request, response);
      }
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }
  }
}
