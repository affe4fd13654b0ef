package dev.molt.spring.internal.boot;

import dev.molt.MoltCache;
import dev.molt.adapter.Printable;
import dev.molt.spring.ScopeResolver;
import dev.molt.spring.internal.actuator.CacheTable;
import dev.molt.spring.internal.actuator.MoltInUse;
import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.CacheOptions;
import dev.molt.spring.internal.settings.Given;
import dev.molt.spring.internal.settings.MoltSettings;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Stops start-up if scopes are set but would not be applied, so that one tenant would get another's
 * values. So it does for {@code auto-evict}, whose caches have no other evicts. It also runs where
 * Molt is switched off, and before the web server takes requests.
 */
@AutoConfiguration
public final class ScopeGuard implements SmartLifecycle {
  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;
  private volatile boolean checked;

  ScopeGuard(ConfigurableApplicationContext context) {
    this.context = context;
    beans = context.getBeanFactory();
  }

  @Override
  public void start() {
    MoltSettings settings = MoltSettings.readKnown(context.getEnvironment());
    List<Row> rows = CacheTable.of(beans).caching();
    boolean annotationsRun =
        beans.getBeanNamesForType(CacheAspectSupport.class, false, false).length > 0;
    Optional<MoltInUse> molt = MoltInUse.in(beans);
    if (rows.stream().anyMatch(Row::onMolt) || (molt.isPresent() && rows.isEmpty())) {
      Collection<MoltCache<?, ?>> caches =
          molt.map(used -> used.caches().values()).orElse(List.of());
      checkNames(settings, caches, rows);
      caches.forEach(cache -> checkApplied(settings, cache));
    } else if (annotationsRun && !rows.isEmpty()) {
      checkUnscoped(settings, rows.get(0));
    }
    checked = true;
  }

  private void checkUnscoped(MoltSettings settings, Row manager) {
    String problem =
        "keeps callers apart, but Molt does not run the caches of the manager '%s', so they would get each other's values. To cache nothing, set spring.cache.type=none."
            .formatted(manager.manager());
    Optional<Given> scope = settings.anyScope();
    if (scope.isPresent()) {
      throw scope.get().rejected(problem);
    }
    Optional<Given> autoEvict = settings.anyAutoEvict();
    if (autoEvict.isPresent()) {
      throw autoEvict
          .get()
          .rejected(
              "leaves the evicts to Molt, but Molt does not run the caches of the manager '%s', so they would be stale. To cache nothing, set spring.cache.type=none."
                  .formatted(manager.manager()));
    }
    if (beans.getBeanNamesForType(ScopeResolver.class, false, false).length > 0) {
      throw new BadSettingException("A ScopeResolver bean " + problem);
    }
  }

  private static void checkNames(
      MoltSettings settings, Collection<MoltCache<?, ?>> caches, List<Row> rows) {
    List<String> known =
        Stream.concat(caches.stream().map(MoltCache::name), rows.stream().map(Row::cache))
            .distinct()
            .toList();
    for (String name : settings.namesBeyond(known)) {
      CacheOptions own = settings.forCache(name);
      Optional<Given> protecting =
          own.protecting().or(() -> own.get("auto-evict").filter(given -> given.as(Boolean.class)));
      if (protecting.isPresent()) {
        throw protecting
            .get()
            .rejected(
                "is for no cache of Molt's. They are %s. Check the spelling, or open the cache at start-up, as with spring.cache.cache-names."
                    .formatted(Printable.of(known.toString())));
      }
    }
  }

  private static void checkApplied(MoltSettings settings, MoltCache<?, ?> cache) {
    Optional<Given> scope = settings.forCache(cache.name()).scoping();
    if (scope.isPresent()
        && cache.settings().scopes().isEmpty()
        && cache.settings().variants().isEmpty()) {
      throw scope
          .get()
          .rejected("is not applied, because the application builds its own Molt. Set it there.");
    }
  }

  @Override
  public void stop() {
    checked = false;
  }

  @Override
  public boolean isRunning() {
    return checked;
  }

  @Override
  public int getPhase() {
    return -1;
  }
}
