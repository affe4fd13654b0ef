package dev.molt.spring.internal.metrics;

import dev.molt.MoltCache;
import dev.molt.spi.Observer;
import dev.molt.spring.internal.actuator.MoltInUse;
import dev.molt.spring.internal.compat.ClassPath;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Binds Molt's meters and observes its operations. It asks for the registries only when all beans
 * exist, because a registry's own binders may depend on cached services.
 */
final class MoltMetrics implements Observer, SmartInitializingSingleton {
  /** Keeps the tags bounded in an application that makes up cache names at run time. */
  static final int MAX_CACHES = 250;

  /** The key under which Micrometer Tracing keeps an observation's span; null without it. */
  private static final @Nullable Class<?> TRACE =
      ClassPath.find("io.micrometer.tracing.handler.TracingObservationHandler$TracingContext")
          .orElse(null);

  private static final Logger log = LoggerFactory.getLogger(MoltMetrics.class);

  private final ConfigurableListableBeanFactory beans;
  private final Map<String, DistributionSummary> valueSizes = new ConcurrentHashMap<>();
  private final AtomicInteger opened = new AtomicInteger();

  @SuppressWarnings("unused")
  private volatile @Nullable MoltInUse measured;

  private volatile ObservationRegistry observations = ObservationRegistry.NOOP;

  MoltMetrics(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public void afterSingletonsInstantiated() {
    MoltInUse.in(beans).ifPresent(this::bind);
  }

  private void bind(MoltInUse molts) {
    // Meters hold what they measure weakly.
    measured = molts;
    beans.getBeanProvider(ObservationRegistry.class).ifUnique(found -> observations = found);
    MeterRegistry registry = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
    if (registry != null) {
      new StoreMeters(molts).bindTo(registry);
      molts
          .byManager()
          .forEach((name, molt) -> molt.onCacheOpened(one -> bind(name, one, registry)));
    }
  }

  private void bind(String manager, MoltCache<?, ?> cache, MeterRegistry registry) {
    int count = opened.incrementAndGet();
    if (count > MAX_CACHES) {
      if (count == MAX_CACHES + 1) {
        log.warn(
            "Only the first {} caches have meters. In place of a cache per tenant, use a scope.",
            MAX_CACHES);
      }
      return;
    }
    String tag = valueSizes.containsKey(cache.name()) ? manager + ':' + cache.name() : cache.name();
    new CacheMeters(cache, manager, tag).bindTo(registry);
    DistributionSummary sizes =
        DistributionSummary.builder("molt.value.size")
            .description("Size of the values that were encoded for storing")
            .baseUnit(BaseUnits.BYTES)
            .tag("cache", cache.name())
            .register(registry);
    valueSizes.put(cache.name(), sizes);
  }

  @Override
  public void encoded(String cache, int bytes) {
    DistributionSummary sizes = valueSizes.get(cache);
    if (sizes != null) {
      sizes.record(bytes);
    }
  }

  @Override
  public @Nullable Span start(String cache, Operation operation) {
    ObservationRegistry registry = observations;
    if (registry.isNoop() || (operation == Operation.READ && !isTraced(registry))) {
      return null;
    }
    String tag = valueSizes.containsKey(cache) ? cache : "other";
    String verb = operation.name().toLowerCase(Locale.ROOT);
    return new ObservedSpan(
        Observation.createNotStarted("molt.operation", registry)
            .contextualName(verb + " " + tag)
            .lowCardinalityKeyValue("cache", tag)
            .lowCardinalityKeyValue("operation", verb)
            .start());
  }

  /** Observing a read costs about as much as the hit, so only a trace is worth it. */
  private static boolean isTraced(ObservationRegistry registry) {
    if (TRACE == null) {
      return false;
    }
    Observation current = registry.getCurrentObservation();
    return current != null && current.getContextView().containsKey(TRACE);
  }

  private record ObservedSpan(Observation observation) implements Span {
    @Override
    public void end(boolean failed) {
      observation.lowCardinalityKeyValue("outcome", failed ? "failure" : "success").stop();
    }

    @Override
    public Runnable enter() {
      Observation.Scope scope = observation.openScope();
      return scope::close;
    }
  }
}
