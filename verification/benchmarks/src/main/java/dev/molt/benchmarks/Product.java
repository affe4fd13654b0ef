package dev.molt.benchmarks;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * The ten-field value, such as {@code Product.of(42)}. It is public so that codecs which generate
 * code can reach it.
 */
public record Product(
    long id,
    String name,
    String description,
    String category,
    BigDecimal price,
    String currency,
    int stock,
    boolean active,
    double rating,
    Instant updatedAt)
    implements Serializable {

  static Product of(long id) {
    return of(id, 0);
  }

  /** Each version has one more in stock, so that a read can tell its version at no extra size. */
  static Product of(long id, int version) {
    return new Product(
        id,
        "Product " + id,
        "A sturdy thing for daily use, model " + id,
        "category-" + id % 50,
        BigDecimal.valueOf(199 + id % 100_000, 2),
        "EUR",
        firstStock(id) + version,
        id % 7 != 0,
        id % 50 / 10.0,
        Instant.ofEpochSecond(1_700_000_000L + id));
  }

  static int firstStock(long id) {
    return (int) (id % 500);
  }
}
