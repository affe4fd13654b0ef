package dev.molt.spring.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.molt.testkit.RedisServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.WebApplicationType;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class OutageTest {

  record RateLimiter(StringRedisTemplate redis) {}

  @ParameterizedTest
  @EnumSource(names = {"SERVLET", "REACTIVE"})
  void theApplicationStartsAndStaysInServiceWithoutRedis(WebApplicationType type) {
    try (RedisServer redis = RedisServer.start()) {
      redis.kill();
      try (WebApp app =
          WebApp.start(
              type, redis, "molt.redis.read-timeout=500ms", "spring.data.redis.timeout=10m")) {
        assertThat(app.get("/products/1").statusCode()).isEqualTo(200);

        HttpResponse<String> refused = app.get("/report");
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow()).isPositive();
        assertThat(app.get("/careful").statusCode()).isEqualTo(429);
        assertThat(app.get("/broken").statusCode()).isEqualTo(500);

        redis.restart();
        await()
            .atMost(Duration.ofSeconds(60))
            .until(() -> status(app, "$.components.molt").equals("UP"));

        // Boot's own indicator would now wait for its ten minutes.
        redis.freeze();
        assertThat(app.get("/products/2").statusCode()).isEqualTo(200);
        await()
            .atMost(Duration.ofSeconds(60))
            .until(() -> status(app, "$.components.molt").equals("DEGRADED"));
        assertThat(app.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(status(app, "$")).isEqualTo("UP");
        assertThat(status(app, "$.components.molt")).isEqualTo("DEGRADED");
        assertThat(status(app, "$.components.redis")).isEqualTo("DEGRADED");

        // The test's class path has Jedis, which only a reactive application cannot have meant.
        assertThat(app.context().getBean(RedisConnectionFactory.class))
            .isInstanceOf(
                type == WebApplicationType.SERVLET
                    ? JedisConnectionFactory.class
                    : LettuceConnectionFactory.class);

        // Once a bean needs Redis for something else, Boot's verdict stands.
        redis.kill();
        ((BeanDefinitionRegistry) app.context())
            .registerBeanDefinition("limiter", new RootBeanDefinition(RateLimiter.class));
        app.context().getBean("limiter");
        assertThat(status(app, "$")).isEqualTo("DOWN");
      }
    }
  }

  private static String status(WebApp app, String path) {
    return JsonPath.read(app.get("/actuator/health").body(), path + ".status");
  }
}
