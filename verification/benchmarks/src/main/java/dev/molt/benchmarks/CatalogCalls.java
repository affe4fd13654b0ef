package dev.molt.benchmarks;

/** Picks the {@link Catalog}'s methods for a kind of value, from outside Spring's proxy. */
record CatalogCalls(Catalog catalog, Value value) {

  CatalogCalls {
    catalog.callThrough(catalog);
  }

  Object get(Long key) {
    return switch (value) {
      case RECORD, ALONE -> catalog.product(key);
      case BUILT -> catalog.summary(key);
      case ENTITY -> catalog.entity(key);
      case LIST -> catalog.page(key);
    };
  }

  void put(Long key, Object fresh) {
    if (!(fresh instanceof Product product)) {
      throw new UnsupportedOperationException("Only records are put through an annotation.");
    }
    catalog.saveProduct(key, product);
  }

  void evict(Long key) {
    switch (value) {
      case RECORD, ALONE, BUILT -> catalog.evictProduct(key);
      case ENTITY -> catalog.evictEntity(key);
      case LIST -> catalog.evictPage(key);
    }
  }
}
