package dev.molt.spring.internal.adopt;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;

/**
 * Takes the place of the decorator of a {@code transactionAware()} manager. Molt follows
 * transactions itself, and needs to hear of a change when it is made.
 */
final class Undeferred extends TransactionAwareCacheDecorator {
  private final BooleanSupplier onMolt;

  Undeferred(Cache target, BooleanSupplier onMolt) {
    super(target);
    this.onMolt = onMolt;
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    if (onMolt.getAsBoolean()) {
      getTargetCache().put(key, value);
    } else {
      super.put(key, value);
    }
  }

  @Override
  public void evict(Object key) {
    if (onMolt.getAsBoolean()) {
      getTargetCache().evict(key);
    } else {
      super.evict(key);
    }
  }

  @Override
  public void clear() {
    if (onMolt.getAsBoolean()) {
      getTargetCache().clear();
    } else {
      super.clear();
    }
  }
}
