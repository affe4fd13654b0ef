package dev.molt.test;

import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Empties the caches before each test. */
final class Reset extends AbstractTestExecutionListener {
  /** Just before Spring begins the test's transaction, which could store nothing after a clear. */
  @Override
  public int getOrder() {
    return 3999;
  }

  @Override
  public void beforeTestMethod(TestContext test) {
    if (TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), AutoConfigureMolt.class)) {
      test.getApplicationContext().getBean(CacheAssertions.class).reset();
    }
  }
}
