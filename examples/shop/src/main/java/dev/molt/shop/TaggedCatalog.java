package dev.molt.shop;

import dev.molt.spring.CacheableAll;
import dev.molt.spring.InvalidateTags;
import java.util.Collection;
import java.util.Map;
import org.springframework.stereotype.Service;

/** The catalogue with Molt's own annotations, which add to those that it inherits. */
@Service("catalog")
@Extra
class TaggedCatalog extends Catalog {
  TaggedCatalog(ProductRepository products) {
    super(products);
  }

  /** Shares its entries with {@link #find}, and is called with only the ids that missed. */
  @Override
  @CacheableAll("products")
  public Map<Long, ProductView> findAll(Collection<Long> ids) {
    return super.findAll(ids);
  }

  @Override
  @InvalidateTags("'product:' + #id")
  public boolean changePrice(long id, long cents) {
    return super.changePrice(id, cents);
  }

  @Override
  @InvalidateTags("'catalog'")
  public void reloadAll() {
    super.reloadAll();
  }
}
