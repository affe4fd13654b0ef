package dev.molt.benchmarks;

import dev.molt.Molt;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;

/** Calls through Spring's proxy and cache interceptor. */
final class CacheableClient implements Client {
  private static final String ACTUATOR = "org.springframework.boot.actuate.autoconfigure.";
  static final String REGISTRIES =
      String.join(
          ",",
          ACTUATOR + "metrics.MetricsAutoConfiguration",
          ACTUATOR + "metrics.CompositeMeterRegistryAutoConfiguration",
          ACTUATOR + "observation.ObservationAutoConfiguration");

  /** An argument, so that no system property can switch it on again. */
  static final String NEAR_CACHE_OFF = "--molt.defaults.near.max-size=off";

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Plain {}

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @EnableAutoConfiguration
  static class Boot {}

  private final CacheSetup setup;
  private final Source source;
  private final ConfigurableApplicationContext context;
  private final CatalogCalls catalog;
  private final Runnable shutDown;

  private CacheableClient(
      CacheSetup setup, Source source, ConfigurableApplicationContext context, Runnable shutDown) {
    this.setup = setup;
    this.source = source;
    this.context = context;
    this.catalog = new CatalogCalls(context.getBean(Catalog.class), setup.value());
    this.shutDown = shutDown;
  }

  static Client on(CacheSetup setup, Source source, Managers.Managed managed) {
    var context = new AnnotationConfigApplicationContext();
    context.register(Plain.class);
    context.registerBean(CacheManager.class, managed::manager);
    context.registerBean(Catalog.class, () -> new Catalog(source));
    context.refresh();
    return new CacheableClient(setup, source, context, managed.shutDown());
  }

  static Client onStarter(CacheSetup setup, Source source) {
    boolean metrics = setup.contender() != Contender.MOLT_CACHEABLE;
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Boot.class)
            .web(WebApplicationType.NONE)
            .initializers(
                (GenericApplicationContext beans) ->
                    beans.registerBean(Catalog.class, () -> new Catalog(source)))
            .properties(
                Map.of(
                    "spring.main.banner-mode",
                    "off",
                    "spring.autoconfigure.exclude",
                    metrics ? "" : REGISTRIES,
                    "spring.data.redis.url",
                    setup.url(),
                    "molt.service",
                    setup.cacheName(),
                    "molt.defaults.layout",
                    "compact",
                    "molt.defaults.ttl",
                    CacheSetup.TTL.toString()))
            .run(NEAR_CACHE_OFF);
    if (context.getBeanNamesForType(Molt.class).length == 0) {
      throw new IllegalStateException("The starter did not set Molt up.");
    }
    for (Class<?> registry : List.of(MeterRegistry.class, ObservationRegistry.class)) {
      if ((context.getBeanNamesForType(registry).length > 0) != metrics) {
        throw new IllegalStateException(
            setup.contender() + (metrics ? " lacks " : " has ") + registry.getSimpleName());
      }
    }
    return new CacheableClient(setup, source, context, () -> {});
  }

  @Override
  public Object get(Long key) {
    return catalog.get(key);
  }

  @Override
  public void put(Long key, Object value) {
    catalog.put(key, value);
  }

  /** Stands for the observation that Boot opens around each web request. */
  @Override
  public void around(Runnable turn) {
    if (setup.contender() == Contender.MOLT_OBSERVED) {
      Observation.createNotStarted("request", context.getBean(ObservationRegistry.class))
          .observe(turn);
    } else {
      turn.run();
    }
  }

  @Override
  public Counts counts() {
    Molt molt = context.getBeanProvider(Molt.class).getIfAvailable();
    return Counts.of(source, molt == null ? List.of() : molt.caches());
  }

  @Override
  public void close() {
    context.close();
    shutDown.run();
  }
}
