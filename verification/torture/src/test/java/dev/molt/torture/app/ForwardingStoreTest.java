package dev.molt.torture.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.store.Store;
import org.junit.jupiter.api.Test;

class ForwardingStoreTest {
  /** The compiler accepts a missing default method, which would weaken every wrapped store. */
  @Test
  void passesOnEveryMethodOfAStore() {
    assertThat(ForwardingStore.class.getMethods())
        .noneMatch(method -> method.getDeclaringClass() == Store.class);
  }
}
