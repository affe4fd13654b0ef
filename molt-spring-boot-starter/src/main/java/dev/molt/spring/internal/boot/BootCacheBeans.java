package dev.molt.spring.internal.boot;

import dev.molt.spring.internal.compat.BootType;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Registers {@code CacheProperties} and {@code CacheManagerCustomizers}. Applications inject them,
 * and Boot leaves them out as soon as another auto-configuration supplies a cache manager.
 */
final class BootCacheBeans implements ImportBeanDefinitionRegistrar {
  @Override
  public void registerBeanDefinitions(AnnotationMetadata from, BeanDefinitionRegistry registry) {
    ListableBeanFactory beans = (ListableBeanFactory) registry;
    BootType.CACHE_PROPERTIES
        .find()
        .filter(type -> beans.getBeanNamesForType(type, true, false).length == 0)
        .ifPresent(
            // Under the name that @EnableConfigurationProperties gives it, so that there is only
            // one.
            type ->
                registry.registerBeanDefinition(
                    "spring.cache-" + type.getName(), new RootBeanDefinition(type)));
    BootType.CACHE_MANAGER_CUSTOMIZERS
        .find()
        .filter(type -> beans.getBeanNamesForType(type, true, false).length == 0)
        .ifPresent(
            type -> {
              RootBeanDefinition customizers = new RootBeanDefinition(type);
              customizers.setAutowireMode(RootBeanDefinition.AUTOWIRE_CONSTRUCTOR);
              registry.registerBeanDefinition("cacheManagerCustomizers", customizers);
            });
  }
}
