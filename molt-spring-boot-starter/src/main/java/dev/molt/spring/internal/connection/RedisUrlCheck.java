package dev.molt.spring.internal.connection;

import dev.molt.spring.internal.settings.BadSettingException;
import java.net.URI;
import java.net.URISyntaxException;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * Rejects a malformed {@code spring.data.redis.url} before Boot does, which prints its password.
 */
public final class RedisUrlCheck implements BeanFactoryPostProcessor {
  private final Environment environment;

  /** Takes the application's properties. */
  public RedisUrlCheck(Environment environment) {
    this.environment = environment;
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    String url = Binder.get(environment).bind("spring.data.redis.url", String.class).orElse("");
    // A placeholder may yet be resolved, by a property source that a bean adds.
    if (!url.isBlank() && !url.contains("${") && !isRedisUrl(url)) {
      throw new BadSettingException(
          "Property 'spring.data.redis.url' must look like redis[s]://[user:password@]host:port,"
              + " with no blanks and with special characters in the password percent-encoded.");
    }
  }

  private static boolean isRedisUrl(String url) {
    try {
      String scheme = new URI(url).getScheme();
      return "redis".equals(scheme) || "rediss".equals(scheme);
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
