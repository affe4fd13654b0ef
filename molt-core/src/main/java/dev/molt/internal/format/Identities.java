package dev.molt.internal.format;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Names objects that cannot be described by value. No other object, in this process or another, has
 * the same name. An identity hash would not do, as two objects can share one.
 */
final class Identities {
  private final String salt = UUID.randomUUID().toString();
  private final AtomicLong count = new AtomicLong();

  /** Weak keys are compared by identity. */
  private final Cache<Object, String> names =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  String nameOf(Object object) {
    return names.get(object, unnamed -> unusedName());
  }

  boolean hasNamed(Object object) {
    return names.getIfPresent(object) != null;
  }

  String unusedName() {
    return salt + '/' + count.incrementAndGet();
  }
}
