package dev.molt;

import dev.molt.internal.cache.CacheSpec;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.OnOutage;
import dev.molt.spi.SettingException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that one cache's settings fit together.
 *
 * @param own the settings that the cache made itself, rather than taking them from the defaults
 */
record SettingRules(String cache, Set<String> own) {
  /** A strict cache drops what the defaults say, and must not ask for it itself. */
  <T> @Nullable T unlessStrict(boolean strict, String setting, @Nullable T value) {
    require(
        !strict || value == null || !own.contains(setting),
        setting,
        "can serve an old value, which 'strict' forbids. Remove one of the two.");
    return strict ? null : value;
  }

  void check(CacheSettings settings, CacheSpec.Hooks hooks) {
    Duration refreshAfter = settings.refreshAfter();
    require(
        refreshAfter == null
            || !own.contains("refresh-after")
            || hooks.ttlOf() != null
            || refreshAfter.compareTo(settings.ttl()) < 0,
        "refresh-after",
        "must be shorter than ttl, which is " + settings.ttl() + ".");
    require(
        settings.onOutage() != OnOutage.COPY || settings.outageCopy() != null,
        "on-outage",
        "is 'copy', but no copy is kept. Set outage-copy to how long one may be served.");
    require(
        settings.onOutage() != OnOutage.FALLBACK || hooks.fallback() != null,
        "on-outage",
        "is 'fallback', but the cache has none. Give it one with fallback(...).");
    require(
        Collections.disjoint(settings.scopes(), settings.variants()),
        "variants",
        "cannot repeat a name from scopes.");
    if (settings.hotSet() != null) {
      checkHotSet(settings, hooks);
    }
  }

  private void checkHotSet(CacheSettings settings, CacheSpec.Hooks hooks) {
    require(
        hooks.loader() != null,
        "hot-set.size",
        "needs a loader that runs without a caller. Give the cache loader(...) or bulkLoader(...).");
    require(
        settings.scopes().isEmpty() && settings.variants().isEmpty(),
        "hot-set.size",
        "cannot be used with scopes or variants, which the cache's loader is not told.");
    require(
        !settings.hashKeys() || settings.encrypt(),
        "hot-set.size",
        "would save the keys that hash-keys hides. Set encrypt as well.");
  }

  void require(boolean condition, String setting, String problem) {
    if (!condition) {
      throw new SettingException(setting, "of cache '" + cache + "' " + problem);
    }
  }
}
