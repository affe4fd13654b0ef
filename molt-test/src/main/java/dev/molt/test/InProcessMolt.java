package dev.molt.test;

import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Puts an in-process Molt into the context of a test that has {@link AutoConfigureMolt}. */
record InProcessMolt() implements ContextCustomizerFactory, ContextCustomizer {
  private static final String MANAGER = "cacheManager";

  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> test, List<ContextConfigurationAttributes> attributes) {
    return TestContextAnnotationUtils.hasAnnotation(test, AutoConfigureMolt.class) ? this : null;
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    new AnnotatedBeanDefinitionReader((BeanDefinitionRegistry) context.getBeanFactory())
        .register(Beans.class);
    // A slice sets the type to none, and may do so after this has run.
    context.addBeanFactoryPostProcessor(
        (BeanDefinitionRegistryPostProcessor)
            registry ->
                context
                    .getEnvironment()
                    .getPropertySources()
                    .addFirst(
                        new MapPropertySource(
                            "moltTest",
                            Map.of(
                                "molt.enabled",
                                true,
                                "molt.redis.enabled",
                                false,
                                "spring.cache.type",
                                "simple"))));
  }

  /** It proxies classes, as Boot does in the application. */
  @Configuration(proxyBeanMethods = false)
  @EnableCaching(proxyTargetClass = true)
  @ImportAutoConfiguration(MoltAutoConfiguration.class)
  static class Beans {
    @Bean
    static Managers moltTestManagers() {
      return new Managers();
    }

    @Bean
    CacheAssertions cacheAssertions(Molt molt, ConfigurableListableBeanFactory beans) {
      return new CacheAssertions(molt, beans);
    }
  }

  /** Replaces every cache manager by one of Molt's, which answers to all their names. */
  record Managers() implements BeanDefinitionRegistryPostProcessor, Ordered {
    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
      ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
      List<String> names = List.of(beans.getBeanNamesForType(CacheManager.class, true, false));
      names.forEach(registry::removeBeanDefinition);
      registry.registerBeanDefinition(
          MANAGER,
          new RootBeanDefinition(
              MoltCacheManager.class, () -> new MoltCacheManager(beans.getBean(Molt.class))));
      names.forEach(name -> registry.registerAlias(MANAGER, name));
    }

    /** Being ordered at all puts it before the starter's own choice of a manager. */
    @Override
    public int getOrder() {
      return LOWEST_PRECEDENCE;
    }
  }
}
