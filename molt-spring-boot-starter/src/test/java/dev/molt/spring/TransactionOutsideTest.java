package dev.molt.spring;

import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The same, with the transaction's advice outside the cache's. */
class TransactionOutsideTest extends TransactionsTest {
  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement(order = 0)
  static class TransactionOutside {}

  @Override
  Class<?> adviceOrder() {
    return TransactionOutside.class;
  }
}
