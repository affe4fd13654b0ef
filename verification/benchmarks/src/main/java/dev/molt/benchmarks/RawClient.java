package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.ArrayList;
import java.util.List;

/** The limit: one flush for a whole batch of {@code GET}s of Fory's bytes, and no decoding. */
final class RawClient implements Client {
  private final RedisClient redis;
  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final ForySerializer fory = new ForySerializer();
  private final Source source;
  private final String prefix;

  RawClient(CacheSetup setup, Source source) {
    this.source = source;
    prefix = setup.cacheName() + ":";
    redis = RedisClient.create(setup.url());
    connection = redis.connect(ByteArrayCodec.INSTANCE);
    connection.setAutoFlushCommands(false);
  }

  @Override
  public Object get(Long key) {
    throw new UnsupportedOperationException("The raw pipeline reads only in bulk.");
  }

  @Override
  public void getAll(List<Long> keys) {
    List<RedisFuture<byte[]>> replies = new ArrayList<>(keys.size());
    keys.forEach(key -> replies.add(connection.async().get(bytes(key))));
    connection.flushCommands();
    // From the last, so that this thread sleeps once.
    for (int i = keys.size() - 1; i >= 0; i--) {
      if (replies.get(i).toCompletableFuture().join() == null) {
        fill(keys.get(i));
      }
    }
  }

  private void fill(Long key) {
    var stored =
        connection
            .async()
            .setex(bytes(key), CacheSetup.TTL.toSeconds(), fory.serialize(source.load(key)));
    connection.flushCommands();
    stored.toCompletableFuture().join();
  }

  private byte[] bytes(Long key) {
    return (prefix + key).getBytes(UTF_8);
  }

  @Override
  public Counts counts() {
    return Counts.of(source, List.of());
  }

  @Override
  public void close() {
    redis.shutdown();
  }
}
