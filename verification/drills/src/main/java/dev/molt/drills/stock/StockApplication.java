package dev.molt.drills.stock;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * Tomcat, Hikari's pool of 10, JPA with open-in-view and Boot's cache manager. A read answers with
 * whether it ran its loader. It prints its port, and ends with its input.
 *
 * <pre>{@code
 * JavaProcess.start(StockApplication.class, List.of(), "--stock.remote=http://127.0.0.1:8081/");
 * }</pre>
 */
@SpringBootApplication
@EnableCaching
@RestController
public class StockApplication {
  /** Comes before the port. */
  public static final String STARTED = "stock application on port ";

  private final Products products;
  private final Probe probe;
  private final CacheManager caches;

  StockApplication(Products products, Probe probe, CacheManager caches) {
    this.products = products;
    this.probe = probe;
    this.caches = caches;
  }

  public static void main(String[] args) throws IOException {
    try (ConfigurableApplicationContext context =
        SpringApplication.run(StockApplication.class, args)) {
      System.out.println(STARTED + context.getEnvironment().getProperty("local.server.port"));
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  /**
   * With {@code first}, the request has queried, and so holds a connection, before its cached call.
   */
  @GetMapping("/rows/{id}")
  boolean row(@PathVariable long id, @RequestParam boolean first) throws InterruptedException {
    if (first) {
      products.query(10_000);
    }
    products.row(id);
    return probe.takeLoaded();
  }

  @GetMapping("/remote/{id}")
  boolean remote(@PathVariable long id, @RequestParam long millis) throws IOException {
    products.remote(id, millis);
    return probe.takeLoaded();
  }

  @GetMapping("/uncached")
  String uncached() throws InterruptedException {
    return products.query(10_000);
  }

  @GetMapping("/clear")
  void clear() {
    products.clear();
  }

  @GetMapping("/evict/{id}")
  void evict(@PathVariable long id) {
    products.evict(id);
  }

  @GetMapping("/cores/{count}")
  void cores(@PathVariable int count) {
    probe.setCores(count);
  }

  @GetMapping("/queries")
  String queries() {
    return probe.drain();
  }

  /** Names the interfaces behind a cache, which show whether Molt runs it. */
  @GetMapping("/caching")
  String caching() {
    Object writer = Objects.requireNonNull(caches.getCache("rows")).getNativeCache();
    return Arrays.toString(writer.getClass().getInterfaces());
  }
}
