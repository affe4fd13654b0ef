package dev.molt.spring.internal.actuator;

import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.compat.BootType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import reactor.core.publisher.Mono;

/**
 * Lets Boot's {@code redis} health indicator answer with Molt's state while Redis is only the
 * application's cache. Boot's would wait a minute for a frozen Redis and then take every instance
 * out of service at once.
 */
record RedisHealthSoftener(ConfigurableListableBeanFactory beans) implements BeanPostProcessor {
  private static final String BOOTS_INDICATOR = "redisHealthContributor";

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!name.equals(BOOTS_INDICATOR) || !isIn("org.springframework.boot.", bean.getClass())) {
      return bean;
    }
    MoltHealth molt = new MoltHealth(beans);
    if (BootType.REACTIVE_HEALTH_INDICATOR.isInstance(bean)) {
      return HealthIndicators.implement(
          BootType.REACTIVE_HEALTH_INDICATOR.find().orElseThrow(),
          () -> onlyCache() ? Mono.just(molt.health()) : BootType.call(bean, "health"));
    }
    if (BootType.HEALTH_INDICATOR.isInstance(bean)) {
      return HealthIndicators.implement(
          BootType.HEALTH_INDICATOR.find().orElseThrow(),
          () -> onlyCache() ? molt.health() : BootType.call(bean, "health"));
    }
    return bean;
  }

  /**
   * Whether no bean reaches the connection factory, directly or through Spring Data's templates.
   */
  private boolean onlyCache() {
    Deque<String> open =
        new ArrayDeque<>(List.of(beans.getBeanNamesForType(RedisConnectionFactory.class)));
    Set<String> seen = new HashSet<>(open);
    while (!open.isEmpty()) {
      for (String user : beans.getDependentBeans(open.remove())) {
        Class<?> type = beans.containsBean(user) ? beans.getType(user, false) : null;
        if (type == null
            || user.equals(BOOTS_INDICATOR)
            || isCacheSetUp(type)
            || isAdopted(user, type)) {
          continue;
        }
        if (!isTemplate(user, type)) {
          return false;
        }
        if (seen.add(user)) {
          open.add(user);
        }
      }
    }
    return MoltInUse.in(beans).isPresent()
        && Adoptions.in(beans).rows().stream().allMatch(Adoptions.Row::onMolt);
  }

  private boolean isAdopted(String name, Class<?> type) {
    return CacheManager.class.isAssignableFrom(type)
        && Adoptions.in(beans).molts().containsKey(name);
  }

  private static boolean isCacheSetUp(Class<?> type) {
    return isIn("org.springframework.data.redis.cache.", type)
        || BootType.REDIS_BUILDER_CUSTOMIZER
            .find()
            .filter(c -> c.isAssignableFrom(type))
            .isPresent();
  }

  /** Beans that do nothing until someone uses them. */
  private boolean isTemplate(String name, Class<?> type) {
    String declaredBy =
        beans.containsBeanDefinition(name)
            ? beans.getBeanDefinition(name).getFactoryBeanName()
            : null;
    return Objects.toString(declaredBy, "").startsWith("org.springframework.boot.")
        || Stream.of("org.springframework.data.redis.core.", "org.springframework.boot.")
            .anyMatch(prefix -> isIn(prefix, type));
  }

  private static boolean isIn(String prefix, Class<?> type) {
    return type.getName().startsWith(prefix);
  }
}
