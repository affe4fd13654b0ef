package dev.molt.spring.internal.boot;

import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.spi.Layout;
import dev.molt.spi.SettingException;
import dev.molt.spring.MoltCustomizer;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.CacheOptions;
import dev.molt.spring.internal.settings.MoltSettings;
import java.util.List;

/**
 * Layers a cache's settings, weakest first: {@code molt.defaults} with the existing configuration,
 * the cache's own annotation or code, the customizers, and {@code molt.caches.<name>}.
 */
final class CacheRules {
  private final MoltSettings settings;
  private final ExistingCaching existing;
  private volatile List<MoltCustomizer> customizers = List.of();

  CacheRules(MoltSettings settings, ExistingCaching existing) {
    this.settings = settings;
    this.existing = existing;
  }

  void beforeOwn(CacheBuilder<?, ?> cache) {
    settings.defaults().applyTo(cache);
    existing.applyTo(untyped(cache), settings);
    if (settings.inProcess()) {
      cache.layout(Layout.COMPACT);
    }
  }

  void afterOwn(CacheBuilder<?, ?> cache) {
    customizers.forEach(customizer -> customizer.customize(cache.name(), untyped(cache)));
    settings.forCache(cache.name()).applyTo(cache);
  }

  /**
   * Tries every property now, also those of caches that open only at run time. The customizers join
   * afterwards, because the names under {@code molt.caches} may be spelt unlike any real cache's.
   */
  void checkThenAdd(Molt molt, List<MoltCustomizer> customizers) {
    check(molt, "*");
    settings.namesBeyond(List.of()).forEach(name -> check(molt, name));
    this.customizers = customizers;
  }

  private void check(Molt molt, String name) {
    try {
      molt.check(name, cache -> {});
    } catch (SettingException e) {
      CacheOptions own = settings.forCache(name);
      if (!codeMayYetFix(e.setting(), own)) {
        throw own.get(e.setting())
            .or(() -> settings.defaults().get(e.setting()))
            .map(given -> given.rejected(e.problem().replace("of cache '*' ", "")))
            .orElseGet(() -> new BadSettingException("Under molt.caches: " + e.getMessage()));
      }
    }
  }

  /** A fallback, a loader or a longer TTL may still come from the application's code. */
  private static boolean codeMayYetFix(String setting, CacheOptions own) {
    return setting.equals("on-outage")
        || setting.startsWith("hot-set.")
        || (setting.equals("refresh-after") && !own.has("ttl"));
  }

  @SuppressWarnings("unchecked") // These layers serve caches of every type.
  private static CacheBuilder<Object, Object> untyped(CacheBuilder<?, ?> cache) {
    return (CacheBuilder<Object, Object>) cache;
  }
}
