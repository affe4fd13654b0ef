package dev.molt.drills;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The prices that the shop has confirmed. They only rise, so a lower one is an old one. */
final class Prices {
  /** Above every price that the shop starts with. */
  private final AtomicLong last = new AtomicLong(1_000_000);

  private final Map<Long, Long> confirmed = new ConcurrentHashMap<>();

  long next() {
    return last.incrementAndGet();
  }

  void confirm(long product, long cents) {
    confirmed.merge(product, cents, Math::max);
  }

  long confirmed(long product) {
    return confirmed.getOrDefault(product, 0L);
  }
}
