package dev.molt.spring.internal.intercept;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.core.PriorityOrdered;

/** Puts Molt's interceptor in the place of Spring's, before the cache advisor takes it. */
record InterceptorSwap(Interception interception) implements BeanPostProcessor, PriorityOrdered {

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // An application's own subclass may do anything, so it stays.
    return bean.getClass() == CacheInterceptor.class
        ? new MoltCacheInterceptor((CacheInterceptor) bean, interception)
        : bean;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
