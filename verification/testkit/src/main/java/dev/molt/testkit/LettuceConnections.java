package dev.molt.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A test's own connections to one server, opened on first use. */
final class LettuceConnections {
  private final ReentrantLock lock = new ReentrantLock();
  private final Resources owner;
  private final String url;
  private final @Nullable TestCertificate certificate;
  private @Nullable RedisClient client;
  private @Nullable RedisCommands<String, String> text;
  private @Nullable RedisCommands<byte[], byte[]> binary;

  LettuceConnections(Resources owner, String url, @Nullable TestCertificate certificate) {
    this.owner = owner;
    this.url = url;
    this.certificate = certificate;
  }

  RedisCommands<String, String> text() {
    lock.lock();
    try {
      if (text == null) {
        text = client().connect().sync();
      }
      return text;
    } finally {
      lock.unlock();
    }
  }

  RedisCommands<byte[], byte[]> binary() {
    lock.lock();
    try {
      if (binary == null) {
        binary = client().connect(ByteArrayCodec.INSTANCE).sync();
      }
      return binary;
    } finally {
      lock.unlock();
    }
  }

  private RedisClient client() {
    if (client == null) {
      Delay delay = Delay.constant(Duration.ofMillis(100));
      ClientResources threads =
          owner.open(
              () -> ClientResources.builder().reconnectDelay(delay).build(),
              opened -> opened.shutdown(0, 2, SECONDS).awaitUninterruptibly(2, SECONDS));
      client =
          owner.open(
              () -> RedisClient.create(threads, url), opened -> opened.shutdown(0, 2, SECONDS));
      if (certificate != null) {
        SslOptions tls =
            SslOptions.builder()
                .trustManager(certificate.trustManagers())
                .keyManager(certificate.keyManagers())
                .build();
        client.setOptions(ClientOptions.builder().sslOptions(tls).build());
      }
    }
    return client;
  }
}
