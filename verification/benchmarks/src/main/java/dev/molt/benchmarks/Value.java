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
  RECORD("record", 10_000),
  LIST("list", 1_000),
  DATED("mutable record", 10_000);

  private static final int LIST_SIZE = 100;

  final String label;
  final int usualKeys;

  Value(String label, int usualKeys) {
    this.label = label;
    this.usualKeys = usualKeys;
  }

  Object of(long key) {
    return switch (this) {
      case RECORD -> Product.of(key);
      case DATED -> DatedProduct.of(key);
      case LIST ->
          LongStream.range(key, key + LIST_SIZE)
              .mapToObj(Product::of)
              .collect(Collectors.toCollection(ArrayList::new));
    };
  }

  Type type() {
    return switch (this) {
      case RECORD -> Product.class;
      case DATED -> DatedProduct.class;
      case LIST -> ResolvableType.forClassWithGenerics(List.class, Product.class).getType();
    };
  }

  /** Throws unless this is the key's value. It is cheap enough for every read. */
  static void check(long key, @Nullable Object value) {
    Object first = value instanceof List<?> list && list.size() == LIST_SIZE ? list.get(0) : value;
    if (!((first instanceof Product product && product.id() == key)
        || (first instanceof DatedProduct dated && dated.id() == key))) {
      throw new IllegalStateException("A read of key " + key + " gave " + value);
    }
  }
}
