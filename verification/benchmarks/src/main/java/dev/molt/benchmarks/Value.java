package dev.molt.benchmarks;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** What a cache holds. */
enum Value {
  RECORD("record", "products", 10_000),
  LIST("list", "pages", 1_000),
  ENTITY("mutable entity", "entities", 10_000),

  /**
   * As many records as there are of the next kind, few enough for the near cache to hold them all.
   */
  ALONE("record with no dependencies", "products", 200),
  BUILT("record with " + Catalog.PARTS + " dependencies", "summaries", 200);

  private static final int LIST_SIZE = 100;

  final String label;

  /** The cache of the {@link Catalog}'s method for this value. */
  final String annotatedCache;

  final int usualKeys;

  Value(String label, String annotatedCache, int usualKeys) {
    this.label = label;
    this.annotatedCache = annotatedCache;
    this.usualKeys = usualKeys;
  }

  Object of(long key) {
    return of(key, 0);
  }

  Object of(long key, int version) {
    return switch (this) {
      case RECORD, ALONE, BUILT -> Product.of(key, version);
      case ENTITY -> ProductEntity.of(Product.of(key, version));
      case LIST ->
          LongStream.range(key, key + LIST_SIZE)
              .mapToObj(id -> Product.of(id, version))
              .collect(Collectors.toCollection(ArrayList::new));
    };
  }

  Type type() {
    return switch (this) {
      case RECORD, ALONE, BUILT -> Product.class;
      case ENTITY -> ProductEntity.class;
      case LIST -> ResolvableType.forClassWithGenerics(List.class, Product.class).getType();
    };
  }

  /**
   * Throws unless this is the key's value, and returns its version. Cheap enough for every read.
   */
  static int check(long key, @Nullable Object value) {
    Object first = value instanceof List<?> list && list.size() == LIST_SIZE ? list.get(0) : value;
    if (first instanceof Product product && product.id() == key) {
      return product.stock() - Product.firstStock(key);
    } else if (first instanceof ProductEntity entity && entity.getId() == key) {
      return entity.getStock() - Product.firstStock(key);
    }
    throw new IllegalStateException("A read of key " + key + " gave " + value);
  }
}
