package dev.molt.spring.internal.connection;

import dev.molt.spi.RedisEndpoint;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/**
 * How the application secures its Redis connections.
 *
 * @param verifyPeer false only if the application's own connection factory switched the check off
 */
record Tls(boolean enabled, boolean verifyPeer, @Nullable SslBundle bundle) {

  RedisEndpoint applyTo(RedisEndpoint endpoint) {
    if (!enabled) {
      return endpoint;
    }
    if (!verifyPeer) {
      return endpoint.withTls(
          bundle == null ? null : bundle.getManagers().getKeyManagerFactory(),
          InsecureTrustManagerFactory.INSTANCE);
    }
    return bundle == null
        ? endpoint.withTls()
        : endpoint.withTls(
            bundle.getManagers().getKeyManagerFactory(),
            bundle.getManagers().getTrustManagerFactory());
  }
}
