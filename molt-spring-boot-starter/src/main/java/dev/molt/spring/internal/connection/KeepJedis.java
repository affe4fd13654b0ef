package dev.molt.spring.internal.connection;

import dev.molt.spring.internal.compat.BootType;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Keeps an application's templates on Jedis. Boot prefers Lettuce whenever it is on the class path,
 * and Molt puts it there.
 */
final class KeepJedis implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String CLIENT_TYPE = "spring.data.redis.client-type";

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    Binder properties = Binder.get(context.getEnvironment());
    boolean hasJedis =
        Stream.of("redis.clients.jedis.Jedis", "org.apache.commons.pool2.impl.GenericObjectPool")
            .allMatch(name -> ClassUtils.isPresent(name, context.getClassLoader()));
    if (ApplicationRedis.SPRING_DATA
        && hasJedis
        && !properties.bind(CLIENT_TYPE, String.class).isBound()
        && !properties
            .bind("spring.data.redis.lettuce", Bindable.mapOf(String.class, Object.class))
            .isBound()
        // Jedis has no reactive connection factory.
        && !BootType.REACTIVE_WEB_CONTEXT.isInstance(context)) {
      context
          .getEnvironment()
          .getPropertySources()
          .addLast(new MapPropertySource("molt-keeps-jedis", Map.of(CLIENT_TYPE, "jedis")));
      LoggerFactory.getLogger(KeepJedis.class)
          .info(
              "Jedis is on the class path, so Spring Data Redis stays on it although Molt brings"
                  + " Lettuce. If this application used Lettuce, set {}=lettuce.",
              CLIENT_TYPE);
    }
  }
}
