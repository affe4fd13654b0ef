package dev.molt.benchmarks;

import java.util.List;
import java.util.stream.LongStream;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** The bean behind the {@code @Cacheable} loads, as in {@code catalog.product(42L)}. */
public class Catalog {
  static final int PARTS = 20;

  private final Source source;

  private Catalog self = this;

  Catalog(Source source) {
    this.source = source;
  }

  @Cacheable("products")
  public Product product(Long id) {
    return (Product) source.load(id);
  }

  @CachePut(cacheNames = "products", key = "#p0")
  public Product saveProduct(Long id, Product product) {
    return product;
  }

  @CacheEvict("products")
  public void evictProduct(Long id) {}

  /** Each summary has parts of its own. */
  @Cacheable("summaries")
  public Product summary(Long id) {
    LongStream.range(id * PARTS, (id + 1) * PARTS).forEach(self::product);
    return (Product) source.load(id);
  }

  /** Takes Spring's proxy of this bean. */
  public void callThrough(Catalog proxy) {
    self = proxy;
  }

  @Cacheable("entities")
  public ProductEntity entity(Long id) {
    return (ProductEntity) source.load(id);
  }

  @CacheEvict("entities")
  public void evictEntity(Long id) {}

  @CacheEvict("pages")
  public void evictPage(Long id) {}

  @Cacheable("pages")
  @SuppressWarnings("unchecked") // Only a source of lists is asked for pages.
  public List<Product> page(Long id) {
    return (List<Product>) source.load(id);
  }
}
