package dev.molt.spring.internal.boot;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.adopt.ManagerBeans;
import dev.molt.spring.internal.settings.MoltSettings;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Gives a bean that injects a {@link MoltCacheManager} one that caches nothing, where {@code
 * spring.cache.type=none} has left no other. It is no bean, so the annotations stay Spring's.
 */
final class NoCaching implements BeanFactoryPostProcessor, DisposableBean {
  private final ConfigurableListableBeanFactory beans;
  private final boolean off;
  private @Nullable MoltCacheManager manager;

  NoCaching(ConfigurableApplicationContext context) {
    beans = context.getBeanFactory();
    off = Conditions.cacheType(context.getEnvironment()).equalsIgnoreCase("none");
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory same) {
    if (isNeeded()) {
      beans.registerResolvableDependency(MoltCacheManager.class, (ObjectFactory<?>) this::manager);
    }
  }

  /** The property does not reach a manager that the application declares itself. */
  boolean isNeeded() {
    return off
        && Stream.of(beans.getBeanNamesForType(CacheManager.class, true, false))
            .allMatch(name -> ManagerBeans.isBoots(beans, name, "NoOp"));
  }

  private synchronized MoltCacheManager manager() {
    if (manager == null) {
      MoltSettings settings = beans.getBean(MoltSettings.class);
      Molt molt =
          Adapters.builder("none")
              .defaults(
                  cache -> {
                    // Code that names a scope must still find it.
                    settings.defaults().applyScopesTo(cache);
                    settings.forCache(cache.name()).applyScopesTo(cache);
                    cache.enabled(false).noNearCache();
                  })
              .build();
      manager = new MoltCacheManager(molt);
      manager.setBeanFactory(beans);
    }
    return manager;
  }

  @Override
  public synchronized void destroy() {
    if (manager != null) {
      manager.getMolt().close();
    }
  }
}
