package dev.molt.spring.internal.tx;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/**
 * Has Molt told when transactions begin. Boot would register a listener only with the managers that
 * it creates itself.
 */
public final class TransactionPostProcessor implements BeanPostProcessor, PriorityOrdered {
  private final Transactions transactions;

  public TransactionPostProcessor(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    transactions.attachTo(bean);
    return bean;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
