package dev.molt.spring.moving;

import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;
import static org.springframework.data.redis.cache.RedisCacheWriter.nonLockingRedisCacheWriter;
import static org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair.fromSerializer;

import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.cache.Cache;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.StringRedisSerializer;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Ways in which real applications set up their caches. */
final class Setups {
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  private Setups() {}

  /** Runs code for a tenant, or for none if it is null. */
  static <T> T as(String tenant, Supplier<T> code) {
    TENANT.set(tenant);
    try {
      return code.get();
    } finally {
      TENANT.remove();
    }
  }

  static void runAs(String tenant, Runnable code) {
    as(
        tenant,
        () -> {
          code.run();
          return null;
        });
  }

  static Reads.Read readAs(String tenant, Reads.Read read) {
    return (key, source) -> as(tenant, () -> read.of(key, source));
  }

  @Configuration(proxyBeanMethods = false)
  static class BootsManager {}

  @Configuration(proxyBeanMethods = false)
  static class OwnManager {
    @Bean
    RedisCacheManager cacheManager(RedisConnectionFactory factory) {
      return RedisCacheManager.create(factory);
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class JsonWithTtlAndPrefix {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      return defaultCacheConfig()
          .entryTtl(Duration.ofHours(1))
          .prefixCacheNameWith("shop:")
          .serializeValuesWith(fromSerializer(RedisSerializer.json()));
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class NoKeyPrefix {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      return defaultCacheConfig().disableKeyPrefix();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class TenantKeySerializer {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      return defaultCacheConfig()
          .serializeKeysWith(
              fromSerializer(
                  new StringRedisSerializer() {
                    @Override
                    public byte[] serialize(String key) {
                      String tenant = TENANT.get();
                      return super.serialize(tenant == null ? key : "t" + tenant + "/" + key);
                    }
                  }));
    }
  }

  /** Tenant 7's keys start with {@code role:7:}, so a clear of {@code role:} reaches them too. */
  static class TenantManager extends RedisCacheManager {
    TenantManager(RedisConnectionFactory factory) {
      super(
          nonLockingRedisCacheWriter(factory),
          defaultCacheConfig().computePrefixWith(name -> name + ":"));
    }

    @Override
    public Cache getCache(String name) {
      String tenant = TENANT.get();
      return super.getCache(tenant == null ? name : name + ":" + tenant);
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class TenantSubclass {
    @Bean
    TenantManager cacheManager(RedisConnectionFactory factory) {
      return new TenantManager(factory);
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Transactions {
    @Bean
    PlatformTransactionManager transactionManager() {
      return new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    }

    @Bean
    TransactionTemplate transactionTemplate(PlatformTransactionManager manager) {
      return new TransactionTemplate(manager);
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class TransactionAware extends Transactions {
    @Bean
    RedisCacheManager cacheManager(RedisConnectionFactory factory) {
      return RedisCacheManager.builder(factory).transactionAware().build();
    }
  }
}
