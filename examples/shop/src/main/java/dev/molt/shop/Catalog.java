package dev.molt.shop;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Products, read through the cache. {@link TaggedCatalog} takes its place among the extras. */
@Service
@Profile("!extras")
class Catalog {
  private final ProductRepository products;

  Catalog(ProductRepository products) {
    this.products = products;
  }

  @Cacheable("products")
  public Optional<ProductView> find(long id) {
    return products.findById(id).map(Product::view);
  }

  public Map<Long, ProductView> findAll(Collection<Long> ids) {
    return products.findViews(ids);
  }

  /** Returns whether the product exists. */
  @Transactional
  @CacheEvict(cacheNames = "products", key = "#id")
  public boolean changePrice(long id, long cents) {
    return products.setPrice(id, cents) > 0;
  }

  /** For after an import that wrote to the table directly. */
  @CacheEvict(cacheNames = "products", allEntries = true)
  public void reloadAll() {}
}
