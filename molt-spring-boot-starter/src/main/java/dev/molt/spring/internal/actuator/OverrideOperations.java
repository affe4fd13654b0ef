package dev.molt.spring.internal.actuator;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Overrides;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes, lists and undoes the overrides of one cache. */
record OverrideOperations(Overrides overrides, MoltCache<?, ?> cache) {
  static OverrideOperations of(MoltInUse used, MoltCache<?, ?> cache) {
    Molt owner =
        used.byManager().values().stream()
            .filter(molt -> molt.caches().contains(cache))
            .findFirst()
            .orElseThrow();
    return new OverrideOperations(Adapters.engineOf(owner).overrides(), cache);
  }

  private Stream<CacheOverride> inForce() {
    return overrides.inForce().stream().filter(one -> one.cache().equals(cache.name()));
  }

  Map<String, Object> list() {
    return Map.of("overrides", inForce().map(Reports::fields).toList());
  }

  /** Takes the values by their settings' names. */
  Map<String, Object> set(Map<String, String> values, String life, String by) {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("Give at least one of " + CacheOverride.SETTINGS + ".");
    }
    if (Adapters.engineOf(cache).source().isNone()) {
      throw new IllegalArgumentException("That cache is a store, which would lose its values.");
    }
    return post(
        values.entrySet().stream()
            .map(one -> CacheOverride.of(cache.name(), one.getKey(), one.getValue(), life, by))
            .toList());
  }

  Map<String, Object> undo(String by) {
    return post(inForce().map(one -> one.undoneBy(by)).toList());
  }

  private Map<String, Object> post(List<CacheOverride> changes) {
    List<String> reached = changes.isEmpty() ? List.of() : overrides.spread(changes);
    Map<String, Object> report = new LinkedHashMap<>(list());
    report.put("reached", reached);
    return report;
  }
}
