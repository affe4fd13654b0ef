package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Table;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The manager that the application declares, with its own prefixes, TTLs and serializer. */
final class OwnManager {
  private OwnManager() {}

  static RedisCacheManager create(
      RedisConnectionFactory factory, Assignment assignment, Ledger ledger) {
    RowSerializer serializer =
        new RowSerializer(assignment.hasMolt() ? () -> ledger.add(Count.DECODED, 1) : () -> {});
    RedisCacheConfiguration defaults =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(Table.PLAIN.ttl())
            .computePrefixWith(name -> name.equals(Table.NESTED.cache()) ? "role:7:" : name + ":")
            .serializeValuesWith(SerializationPair.fromSerializer(serializer));
    RedisCacheConfiguration anyValue =
        defaults.serializeValuesWith(SerializationPair.fromSerializer(RedisSerializer.java()));
    RedisCacheWriter writer = RedisCacheWriter.nonLockingRedisCacheWriter(factory);
    return RedisCacheManager.builder(
            assignment.isPlainProcess() ? WatchedWriter.of(writer, ledger.arrivals()) : writer)
        .cacheDefaults(defaults)
        .withCacheConfiguration(Table.ENTITY.cache(), anyValue)
        .withCacheConfiguration("pages", anyValue)
        .withCacheConfiguration("sections", anyValue)
        .withCacheConfiguration(Table.BRIEF.cache(), defaults.entryTtl(Table.BRIEF.ttl()))
        .build();
  }
}
