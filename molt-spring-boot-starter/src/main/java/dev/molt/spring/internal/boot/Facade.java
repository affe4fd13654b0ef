package dev.molt.spring.internal.boot;

import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.adopt.ManagerBeans;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.spring.internal.intercept.ManagerProvider;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;

/**
 * Lets an application whose manager is adopted inject a {@link MoltCacheManager}, for its tags,
 * scopes and bypass. That bean answers only to its own class, so that injecting a {@code
 * CacheManager} still gives the application's.
 */
final class Facade implements BeanFactoryPostProcessor, ManagerProvider {
  private final ConfigurableListableBeanFactory beans;
  private final NoCaching noCaching;

  Facade(ConfigurableListableBeanFactory beans, NoCaching noCaching) {
    this.noCaching = noCaching;
    this.beans = beans;
  }

  @Override
  @SuppressWarnings("NullAway") // Spring takes null for "there is none".
  public void postProcessBeanFactory(ConfigurableListableBeanFactory same) {
    if (ManagerBeans.declaredMolt(beans).isEmpty() && !noCaching.isNeeded()) {
      beans.registerResolvableDependency(MoltCacheManager.class, (ObjectFactory<?>) this::get);
    }
  }

  @Override
  public void provide() {
    get();
  }

  private @Nullable MoltCacheManager get() {
    if (!beans.containsBeanDefinition(ManagerBeans.FACADE)) {
      Adoptions adoptions = Adoptions.in(beans);
      adoptions.search();
      Map<String, Molt> molts = adoptions.molts();
      if (molts.isEmpty() || ManagerBeans.declaredMolt(beans).isPresent()) {
        return null;
      }
      String main =
          molts.keySet().stream()
              .filter(name -> ManagerBeans.isDefault(beans, name))
              .findFirst()
              .orElse(molts.keySet().iterator().next());
      RootBeanDefinition facade =
          new RootBeanDefinition(MoltCacheManager.class, () -> create(molts.get(main)));
      facade.setAutowireCandidate(false);
      ((BeanDefinitionRegistry) beans).registerBeanDefinition(ManagerBeans.FACADE, facade);
    }
    return beans.getBean(ManagerBeans.FACADE, MoltCacheManager.class);
  }

  /** Boot has called the customizers whose type fits the application's manager. */
  private MoltCacheManager create(@Nullable Molt molt) {
    MoltCacheManager manager = new MoltCacheManager(Objects.requireNonNull(molt));
    manager.setBeanFactory(beans);
    for (Class<?> customizer : BootType.CACHE_MANAGER_CUSTOMIZER.find().stream().toList()) {
      for (String name :
          beans.getBeanNamesForType(
              ResolvableType.forClassWithGenerics(customizer, MoltCacheManager.class))) {
        BootType.call(beans.getBean(name), "customize", manager);
      }
    }
    return manager;
  }
}
