package dev.molt.drills.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Cached reads of the database and of another service. */
@Service
class Products {
  private final EntityManager entities;
  private final Probe probe;
  private final String remote;

  Products(EntityManager entities, Probe probe, @Value("${stock.remote}") String remote) {
    this.entities = entities;
    this.probe = probe;
    this.remote = remote;
  }

  @Transactional(readOnly = true)
  public String query(long id) throws InterruptedException {
    String label = entities.find(Product.class, id).label();
    probe.work();
    return label;
  }

  @Transactional(readOnly = true)
  @Cacheable("rows")
  public String row(long id) throws InterruptedException {
    probe.loaded();
    return query(id);
  }

  @Cacheable(cacheNames = "remote", key = "#id")
  public String remote(long id, long millis) throws IOException {
    try (InputStream in =
        URI.create(remote + millis).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      probe.loaded();
      return id + new String(in.readAllBytes(), UTF_8);
    }
  }

  @CacheEvict(
      cacheNames = {"rows", "remote"},
      allEntries = true)
  public void clear() {}

  @CacheEvict({"rows", "remote"})
  public void evict(long id) {}
}
