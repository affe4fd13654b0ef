package dev.molt.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of the product table. */
@Entity
class Product {
  @Id private long id;
  private String name = "";
  private String category = "";
  private String description = "";
  private long priceCents;

  ProductView view() {
    return new ProductView(id, name, category, description, priceCents);
  }
}
