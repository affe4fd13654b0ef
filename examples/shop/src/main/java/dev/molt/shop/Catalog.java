package dev.molt.shop;

import dev.molt.spring.CacheableAll;
import dev.molt.spring.InvalidateTags;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Products, read through the cache. Another cache manager ignores the two Molt annotations. */
@Service
class Catalog {
  private final ProductRepository products;

  Catalog(ProductRepository products) {
    this.products = products;
  }

  @Cacheable("products")
  public Optional<ProductView> find(long id) {
    return products.findById(id).map(Product::view);
  }

  /** Shares its entries with {@link #find}, and is called with only the ids that missed. */
  @CacheableAll("products")
  public Map<Long, ProductView> findAll(Collection<Long> ids) {
    return products.findViews(ids);
  }

  /** Returns whether the product exists. */
  @Transactional
  @CacheEvict(cacheNames = "products", key = "#id")
  @InvalidateTags("'product:' + #id")
  public boolean changePrice(long id, long cents) {
    return products.setPrice(id, cents) > 0;
  }

  /** For after an import that wrote to the table directly. */
  @CacheEvict(cacheNames = "products", allEntries = true)
  @InvalidateTags("'catalog'")
  public void reloadAll() {}
}
