package dev.molt.torture.app;

import dev.molt.Molt;
import dev.molt.spi.Layout;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.torture.ledger.Table;
import java.util.Objects;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.redis.cache.RedisCacheManager;

/** Keeps an idle Molt, or one in the other layout, from passing for the one that was asked for. */
final class Adoption {
  private Adoption() {}

  /** Throws unless each cache of the {@code RedisCacheManager} runs as the assignment says. */
  static void check(BeanFactory beans, Assignment assignment) {
    RedisCacheManager manager = beans.getBean(RedisCacheManager.class);
    for (Table table : Table.values()) {
      String expected = assignment.hasMolt() ? layoutOf(table, assignment.mode()).name() : "idle";
      SpringCache cache =
          Adopted.behind(Objects.requireNonNull(manager.getCache(table.cache())), false);
      String found = cache == null ? "idle" : cache.getNativeCache().settings().layout().name();
      if (!found.equals(expected)) {
        throw new IllegalStateException(
            "For cache '%s' Molt must be %s, but is %s.".formatted(table.cache(), expected, found));
      }
      if (cache != null
          && cache.getNativeCache().settings().autoEvict() != assignment.autoEvict()) {
        throw new IllegalStateException("Cache '" + table.cache() + "' has another auto-evict.");
      }
      // The witness asks the bean whether its journal is empty.
      if (cache != null && !beans.getBean(Molt.class).caches().contains(cache.getNativeCache())) {
        throw new IllegalStateException("Cache '" + table.cache() + "' is not on the Molt bean.");
      }
    }
  }

  private static Layout layoutOf(Table table, Mode mode) {
    return mode == Mode.COMPACT || table == Table.SCOPED || table == Table.VARIED
        ? Layout.COMPACT
        : Layout.IN_PLACE;
  }
}
