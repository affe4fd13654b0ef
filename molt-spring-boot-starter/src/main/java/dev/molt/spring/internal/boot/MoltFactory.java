package dev.molt.spring.internal.boot;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.spi.Observer;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.SettingException;
import dev.molt.spring.MoltCustomizer;
import dev.molt.spring.internal.connection.ApplicationRedis;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.MoltSettings;
import dev.molt.spring.internal.sql.SqlWatch;
import dev.molt.spring.internal.tx.Transactions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;

/**
 * Builds a Molt with the application's properties.
 *
 * @param isBean false for the Molt of one more manager, which stays on that manager's server
 */
record MoltFactory(
    ApplicationContext context, MoltSettings settings, ExistingCaching existing, boolean isBean) {

  Molt create() {
    CacheRules rules = new CacheRules(settings, existing);
    List<MoltCustomizer> customizers =
        context.getBeanProvider(MoltCustomizer.class).orderedStream().toList();
    Molt molt;
    try {
      MoltBuilder builder = builder().defaults(rules::beforeOwn).overrides(rules::afterOwn);
      settings.applyTo(builder);
      customizers.forEach(customizer -> customizer.customize(builder));
      molt = builder.build();
    } catch (SettingException e) {
      throw settings
          .get(e.setting())
          .<RuntimeException>map(given -> given.rejected(e.problem()))
          .orElse(e);
    }
    try {
      rules.checkThenAdd(molt, customizers);
      context.getBeanProvider(Transactions.class).ifAvailable(Adapters.engineOf(molt)::follow);
      context.getBeanProvider(SqlWatch.class).ifAvailable(watch -> watch.attach(molt));
      return molt;
    } catch (RuntimeException e) {
      molt.close();
      throw e;
    }
  }

  private MoltBuilder builder() {
    Application application = new Application(context);
    Optional<RedisEndpoint> redis = redis();
    Optional<String> service = settings.text("service").or(application::name);
    if (service.isEmpty() && redis.isPresent()) {
      throw new BadSettingException(
          "Molt needs a name that keeps this application's entries apart from others' in Redis."
              + " Set spring.application.name or molt.service.");
    }
    MoltBuilder builder =
        Adapters.builder(service.orElse("application"))
            // A key prefix is how deployments that share a Redis were kept apart.
            .environment(existing.shared().keyPrefix().replaceFirst("[:_.-]+$", ""))
            .allowedPackages(application.packages());
    redis.ifPresent(builder::redis);
    Optional.ofNullable(context.getClassLoader()).ifPresent(builder::classLoader);
    if (context.containsLocalBean("moltMetrics")) {
      builder.observer(context.getBean("moltMetrics", Observer.class));
    }
    return builder;
  }

  private Optional<RedisEndpoint> redis() {
    if (settings.inProcess()) {
      return Optional.empty();
    }
    Optional<RedisEndpoint> found = address();
    Optional<String> sign = found.isPresent() ? Optional.empty() : signOfRedis();
    if (sign.isPresent()) {
      throw new BadSettingException(
          sign.get()
              + ", but Molt has no Redis address, so each instance would cache alone and miss the others' evicts. Set molt.redis.url or spring.data.redis.host. To cache in the process, set molt.redis.enabled=false.");
    }
    return found;
  }

  /** Says what shows that the application is not meant to cache in its process. */
  private Optional<String> signOfRedis() {
    Binder properties = Binder.get(context.getEnvironment());
    return Stream.of(
            "molt.redis.url",
            "molt.redis.host",
            "spring.redis.host",
            "spring.redis.url",
            "spring.redis.cluster.nodes",
            "spring.redis.sentinel.nodes")
        .filter(
            name ->
                properties.bind(name, String.class).isBound()
                    || properties.bind(name + "[0]", String.class).isBound())
        .map(
            name ->
                "Property '" + name + "' is " + (name.equals("molt.redis.url") ? "blank" : "set"))
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(CloudPlatform.getActive(context.getEnvironment()))
                    .filter(platform -> platform != CloudPlatform.NONE)
                    .map(platform -> "The application runs on " + platform));
  }

  private Optional<RedisEndpoint> address() {
    ApplicationRedis redis = new ApplicationRedis(context);
    return settings
        .text("redis.url")
        .filter(url -> isBean)
        .map(url -> redis.withBundle(RedisEndpoint.parse(url)))
        .or(() -> redis.find(existing.shared().connectionFactory()));
  }
}
