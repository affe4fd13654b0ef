package dev.molt.spring;

import org.junit.jupiter.api.Nested;

/** Runs the tests of annotations, the Cache contract and transactions on an adopted manager. */
class InPlaceLayoutTest {
  @Nested
  class Annotations extends AnnotationsTest implements Instance.InPlace {}

  @Nested
  class AsyncMethods extends AsyncMethodsTest implements Instance.InPlace {}

  @Nested
  class CacheContract extends CacheContractTest implements Instance.InPlace {}

  @Nested
  class Tags extends TagsTest implements Instance.InPlace {}

  @Nested
  class Dependencies extends DependenciesTest implements Instance.InPlace {}

  @Nested
  class CacheableAll extends CacheableAllTest implements Instance.InPlace {}

  @Nested
  class Transactions extends TransactionsTest implements Instance.InPlace {}
}
