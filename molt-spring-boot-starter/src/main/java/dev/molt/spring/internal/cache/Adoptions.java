package dev.molt.spring.internal.cache;

import dev.molt.Molt;
import dev.molt.spi.CacheSettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.CacheManager;

/**
 * The {@code RedisCacheManager}s that Molt has found. The default methods are for an application
 * without Spring Data Redis.
 */
public interface Adoptions {
  /**
   * One line of the start-up table.
   *
   * @param why says why the cache is left alone, or what Molt cannot do for it
   */
  record Row(String manager, String cache, boolean onMolt, String layout, String ttl, String why) {
    /** Stands for every cache of a manager. */
    public static final String ALL = "*";

    /** Returns the row of a whole manager that is left alone. */
    public static Row leftAlone(String manager, String why) {
      return new Row(manager, ALL, false, "", "", why);
    }

    /** Takes null for a TTL that is computed for each value. */
    public static String describe(@Nullable Duration ttl) {
      if (ttl == null) {
        return "per value";
      }
      return ttl.equals(CacheSettings.LONGEST)
          ? "none"
          : ttl.toString().substring(2).toLowerCase(Locale.ROOT);
    }
  }

  static Adoptions in(BeanFactory beans) {
    return beans.getBeanProvider(Adoptions.class).getIfAvailable(() -> new Adoptions() {});
  }

  /** Makes the managers that do not exist yet, and finds those that are no beans. */
  default void search() {}

  /**
   * Returns the Molt of each adopted manager by its name, and connects those that have none yet.
   */
  default Map<String, Molt> molts() {
    return Map.of();
  }

  /** Returns the manager whose caches are on this Molt. */
  default Optional<CacheManager> managerOn(Molt molt) {
    return Optional.empty();
  }

  /** Says whether the manager is one of those that {@link #rows} describes. */
  default boolean knows(CacheManager manager) {
    return false;
  }

  /**
   * Stops start-up if the manager is left alone, and its cache has a setting that it cannot do
   * without.
   */
  default void checkLeftAlone(CacheManager manager, String cache) {}

  default List<Row> rows() {
    return List.of();
  }
}
