package dev.molt.torture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.RedisServer;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  @Test
  void oneKeyWithNoTtlIsNoticed() {
    try (RedisServer redis = RedisServer.start()) {
      assertThat(Expiry.everyKeyExpires(redis)).isTrue();
      redis.call("SET", "brief", "1", "EX", "600");
      assertThat(Expiry.everyKeyExpires(redis)).isTrue();
      redis.call("SET", "lasting", "1");
      assertThat(Expiry.everyKeyExpires(redis)).isFalse();
    }
  }
}
