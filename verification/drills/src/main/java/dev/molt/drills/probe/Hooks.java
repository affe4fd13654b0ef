package dev.molt.drills.probe;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Arrays;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Adds the probe to the proxies of the shop's catalogue and repository. */
class Hooks implements BeanPostProcessor {
  private final QueryProbe queries;

  Hooks(ObjectProvider<HikariDataSource> pool) {
    this.queries = new QueryProbe(pool::getObject);
  }

  QueryProbe queries() {
    return queries;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (name.equals("catalog")) {
      ((Advised) bean).addAdvice(0, (MethodInterceptor) queries::aroundRequest);
    } else if (name.equals("productRepository") && bean instanceof Advised repository) {
      Advisor transaction =
          Arrays.stream(repository.getAdvisors())
              .filter(advisor -> advisor.getAdvice() instanceof TransactionInterceptor)
              .findFirst()
              .orElseThrow();
      // Inside the transaction, so that a slow query holds its pooled connection.
      repository.addAdvice(
          repository.indexOf(transaction) + 1, (MethodInterceptor) queries::inTransaction);
      repository.addAdvice(0, (MethodInterceptor) queries::aroundQuery);
    }
    return bean;
  }
}
