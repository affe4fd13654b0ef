package dev.molt.shop;

import dev.molt.spring.CacheTags;
import dev.molt.spring.CacheTtl;
import dev.molt.spring.MoltCacheManager;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.stereotype.Service;

/** What is built on top of the catalogue, each part cached as far as it can bear to be old. */
@Service
@Extra
class Storefront {
  private final Catalog catalog;
  private final ProductRepository products;
  private final MoltCacheManager caches;

  Storefront(Catalog catalog, ProductRepository products, MoltCacheManager caches) {
    this.catalog = catalog;
    this.products = products;
    this.caches = caches;
  }

  /** Nothing evicts a category's page. It goes with any product that it shows. */
  @Cacheable("categories")
  public List<ProductView> category(String name) {
    return List.copyOf(catalog.findAll(products.findFirstIds(name)).values());
  }

  /** Read past the products' cache, so the tags say which products it shows. */
  @Cacheable("searches")
  @CacheTags({"#result.!['product:' + id]", "'catalog'"})
  public List<ProductView> search(String start) {
    return products.findTop10ByNameStartingWithOrderById(start).stream()
        .map(Product::view)
        .toList();
  }

  /** One entry for each locale, all of which go with the product. */
  @Cacheable("labels")
  @CacheTtl("5m")
  public Optional<String> label(long id) {
    NumberFormat euros = NumberFormat.getCurrencyInstance(LocaleContextHolder.getLocale());
    euros.setCurrency(Currency.getInstance("EUR"));
    return catalog
        .find(id)
        .map(it -> it.name() + ": " + euros.format(BigDecimal.valueOf(it.priceCents(), 2)));
  }

  /** Only ids, so that a new price need not evict it. In an outage the page does without. */
  @Cacheable("recommendations")
  @CacheTags("'catalog'")
  public List<Long> recommendations(long id) {
    return products.findSimilar(id);
  }

  /** Money is about to change hands, so the price comes from the database. */
  public Optional<Long> amountDue(long id) {
    return caches.bypass(() -> catalog.find(id)).map(ProductView::priceCents);
  }
}
