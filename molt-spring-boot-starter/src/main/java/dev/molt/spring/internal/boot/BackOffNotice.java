package dev.molt.spring.internal.boot;

import dev.molt.spring.MoltCacheManager;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.AbstractCacheResolver;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/** Says why the cache annotations do not run on Molt, so that nobody relies on it in vain. */
record BackOffNotice(ApplicationContext context)
    implements ApplicationListener<ContextRefreshedEvent> {
  private static final Logger log = LoggerFactory.getLogger(BackOffNotice.class);

  @Override
  public void onApplicationEvent(ContextRefreshedEvent event) {
    if (event.getApplicationContext() != context) {
      return;
    }
    List<CacheAspectSupport> aspects =
        context.getBeanProvider(CacheAspectSupport.class).stream().toList();
    if (aspects.isEmpty()) {
      log.info("Molt supplies no cache manager, because the application has no @EnableCaching.");
    } else if (!Conditions.cacheTypeAllowsMolt(context.getEnvironment())) {
      log.info("Molt supplies no cache manager, because spring.cache.type asks for another.");
    } else if (aspects.get(0).getCacheResolver() instanceof AbstractCacheResolver resolver) {
      warnUnlessMolt(resolver.getCacheManager());
    }
  }

  private void warnUnlessMolt(CacheManager manager) {
    // An application that declared Molt's manager beside others has made its choice.
    boolean declaredMolt =
        !context.containsLocalBean("moltExistingCaching")
            && context.getBeanNamesForType(MoltCacheManager.class).length > 0;
    if (manager instanceof MoltCacheManager || declaredMolt) {
      return;
    }
    List<String> cacheBeans = List.of(context.getBeanNamesForType(Cache.class));
    List<String> managerBeans = List.of(context.getBeanNamesForType(manager.getClass()));
    String fix;
    if (!cacheBeans.isEmpty()) {
      fix = "remove @Bean from the caches " + cacheBeans;
    } else if (!managerBeans.isEmpty()) {
      fix = "remove @Bean from " + managerBeans;
    } else {
      fix = "remove cacheManager() from the CachingConfigurer";
    }
    log.warn(
        "The cache annotations do not use Molt, because the application has its own {}. To use"
            + " Molt, {}. It takes TTLs and serializers from a RedisCacheConfiguration bean. To"
            + " keep things as they are, set molt.enabled=false.",
        manager.getClass().getSimpleName(),
        fix);
  }
}
