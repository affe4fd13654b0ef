package dev.molt.spring.internal.boot;

import dev.molt.spi.SourceOverloadedException;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A whole Boot application with Actuator, on a free port. */
record WebApp(ConfigurableApplicationContext context, HttpClient client) implements AutoCloseable {

  @EnableAutoConfiguration
  @EnableCaching
  @Import({Catalog.class, Careful.class})
  static class Main {}

  @RestController
  static class Catalog {
    @GetMapping("/products/{id}")
    @Cacheable("products")
    public CompletableFuture<String> product(@PathVariable long id) {
      return CompletableFuture.completedFuture(UUID.randomUUID().toString());
    }

    @GetMapping("/report")
    @Cacheable("reports")
    public CompletableFuture<String> report() {
      return CompletableFuture.completedFuture("report");
    }

    @GetMapping("/broken")
    public String broken() {
      throw new IllegalStateException("not a refusal");
    }
  }

  @RestController
  static class Careful {
    @GetMapping("/careful")
    @Cacheable("reports")
    public CompletableFuture<String> report() {
      return CompletableFuture.completedFuture("report");
    }

    @ExceptionHandler(SourceOverloadedException.class)
    public ResponseEntity<String> busy() {
      return ResponseEntity.status(429).body("later");
    }
  }

  static WebApp start(WebApplicationType type, RedisServer redis, String... properties) {
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Main.class)
            .web(type)
            .registerShutdownHook(false)
            .properties(
                "server.address=127.0.0.1",
                "server.port=0",
                "server.shutdown=immediate",
                "spring.application.name=web",
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=" + redis.port(),
                "spring.autoconfigure.exclude="
                    + "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration,"
                    + "org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration,"
                    + "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
                "spring.threads.virtual.enabled=true",
                "management.endpoint.health.show-details=always",
                "management.health.diskspace.enabled=false",
                "molt.caches.reports.on-outage=fail")
            .properties(properties)
            .run();
    return new WebApp(
        context, HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
  }

  HttpResponse<String> get(String path) {
    return send("GET", path);
  }

  HttpResponse<String> send(String method, String path) {
    String port = context.getEnvironment().getProperty("local.server.port");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .header("Content-Type", "application/json")
            .timeout(Duration.ofSeconds(30))
            .build();
    try {
      return client.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    context.close();
  }
}
