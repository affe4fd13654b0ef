package dev.molt.drills.stock;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of the shop's table. */
@Entity
class Product {
  @Id private long id;
  private String name = "";

  String label() {
    return id + " " + name;
  }
}
