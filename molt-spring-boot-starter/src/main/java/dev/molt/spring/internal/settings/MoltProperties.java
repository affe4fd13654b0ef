package dev.molt.spring.internal.settings;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Declares the names and types of the properties, for IDEs and for {@link PropertyReader}. It is
 * not a bean: Boot's binder loses cache names with dots, and puts values into its error messages.
 *
 * @param enabled Whether to set up Molt. If false, Boot chooses a cache manager as it does without
 *     Molt.
 * @param service Namespace of this application's keys. Defaults to spring.application.name, else
 *     the main class's name.
 * @param environment Namespace of this deployment, for deployments that share a Redis. Defaults to
 *     the Redis cache key prefix.
 * @param redis Connection to Redis.
 * @param allowedPackages Packages whose classes Molt's codec may read before this process has
 *     stored one, beside the application's own.
 * @param keySecret Secret for caches that hash their keys.
 * @param encryptionKeys Base64 AES keys for caches that encrypt. The first encrypts and all
 *     decrypt.
 * @param migrating Whether instances on RedisCacheManager still run. Every clear then deletes their
 *     keys too, and compact entries live 5 seconds at most.
 * @param warmUpTimeout Longest time that readiness waits for the hot sets to be warmed.
 * @param outbox Delivery of invalidations through a table, for instances that die after a commit.
 * @param sql Watching of SQL, for caches with auto-evict.
 * @param defaults Settings for every cache.
 * @param caches Settings for single caches, by name.
 */
@ConfigurationProperties("molt")
public record MoltProperties(
    @DefaultValue("true") Boolean enabled,
    String service,
    String environment,
    Redis redis,
    List<String> allowedPackages,
    String keySecret,
    List<String> encryptionKeys,
    @DefaultValue("false") Boolean migrating,
    @DefaultValue("30s") Duration warmUpTimeout,
    Outbox outbox,
    Sql sql,
    @NestedConfigurationProperty CacheProperties defaults,
    Map<String, CacheProperties> caches) {

  /**
   * The connection to Redis.
   *
   * @param url Redis to use in place of the application's own, such as redis://localhost:6379.
   * @param enabled Whether to use Redis. If false, each instance caches alone, in its process.
   * @param readTimeout Longest wait for a read before it counts as a miss. By default 100 ms, or
   *     three round trips.
   * @param writeTimeout Longest wait for an invalidation before it goes to the journal. By default
   *     1 s, or ten round trips.
   * @param trustFailover Whether to keep entries after a restart or failover, which may have lost
   *     invalidations.
   */
  public record Redis(
      String url,
      @DefaultValue("true") Boolean enabled,
      @Nullable Duration readTimeout,
      @Nullable Duration writeTimeout,
      @DefaultValue("false") Boolean trustFailover) {}

  /**
   * The watching of SQL.
   *
   * @param watch Whether to watch even if no property gives a cache auto-evict, as in a service
   *     that only writes.
   * @param group Name that the services on one database and one Redis have in common.
   */
  public record Sql(@DefaultValue("false") Boolean watch, @DefaultValue("default") String group) {}

  /**
   * The outbox.
   *
   * @param enabled Whether each transaction writes its invalidations to the table molt_outbox.
   * @param interval Longest time until another instance delivers what a dead one has left.
   * @param singleDatabase Whether a routing DataSource sends all writes to its default database.
   */
  public record Outbox(
      @DefaultValue("false") Boolean enabled,
      @DefaultValue("1s") Duration interval,
      @DefaultValue("false") Boolean singleDatabase) {}
}
