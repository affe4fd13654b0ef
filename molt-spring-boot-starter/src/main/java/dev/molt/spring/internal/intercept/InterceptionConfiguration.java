package dev.molt.spring.internal.intercept;

import dev.molt.spring.CacheEvictAll;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.InvalidateTags;
import dev.molt.spring.internal.tx.Transactions;
import java.lang.annotation.Annotation;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;

/** The beans behind the annotations. They do nothing until a {@code MoltCacheManager} is a bean. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@Import(StartUpScan.class)
public class InterceptionConfiguration {
  /** Just outside the advice of caches and transactions, unless those were given an order. */
  private static final int ORDER = Ordered.LOWEST_PRECEDENCE - 1;

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Transactions moltTransactions() {
    return Transactions.create();
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static Interception moltInterception(
      ConfigurableListableBeanFactory beans, Transactions transactions) {
    return new Interception(beans, transactions);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static InterceptorSwap moltInterceptorSwap(Interception interception) {
    return new InterceptorSwap(interception);
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  Advisor moltTagAdvisor(Interception interception) {
    return advisor(InvalidateTags.class, call -> TagAdvice.intercept(interception, call));
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  Advisor moltBulkAdvisor(Interception interception) {
    return advisor(CacheableAll.class, new BulkInterceptor(interception));
  }

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  Advisor moltBulkEvictAdvisor(Interception interception) {
    return advisor(CacheEvictAll.class, call -> BulkEvictAdvice.intercept(interception, call));
  }

  private static Advisor advisor(
      Class<? extends Annotation> annotation, MethodInterceptor interceptor) {
    DefaultPointcutAdvisor advisor =
        new DefaultPointcutAdvisor(
            new AnnotationMatchingPointcut(null, annotation, true), interceptor);
    advisor.setOrder(ORDER);
    return advisor;
  }
}
