package dev.molt.benchmarks;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Date;

/**
 * A {@link Product} with a mutable field, such as {@code DatedProduct.of(42)}. A near cache cannot
 * share it, and decodes it for each caller.
 */
public record DatedProduct(
    long id,
    String name,
    String description,
    String category,
    BigDecimal price,
    String currency,
    int stock,
    boolean active,
    double rating,
    Date updatedAt)
    implements Serializable {

  static DatedProduct of(long id) {
    Product p = Product.of(id);
    return new DatedProduct(
        id,
        p.name(),
        p.description(),
        p.category(),
        p.price(),
        p.currency(),
        p.stock(),
        p.active(),
        p.rating(),
        Date.from(p.updatedAt()));
  }
}
