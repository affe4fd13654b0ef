package dev.molt.benchmarks;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;

/**
 * A mutable bean of ten fields, such as {@code ProductEntity.of(Product.of(42))}. A near cache
 * cannot share it, and must copy it for each caller.
 */
@SuppressWarnings("JavaUtilDate") // Its being mutable is what is measured.
public class ProductEntity implements Serializable {
  private static final long serialVersionUID = 1;

  private long id;
  private String name = "";
  private String description = "";
  private String category = "";
  private BigDecimal price = BigDecimal.ZERO;
  private int stock;
  private boolean active;
  private double rating;
  private Date updatedAt = new Date(0);

  @SuppressWarnings("serial") // Always an ArrayList.
  private List<String> labels = new ArrayList<>();

  static ProductEntity of(Product product) {
    ProductEntity entity = new ProductEntity();
    entity.setId(product.id());
    entity.setName(product.name());
    entity.setDescription(product.description());
    entity.setCategory(product.category());
    entity.setPrice(product.price());
    entity.setStock(product.stock());
    entity.setActive(product.active());
    entity.setRating(product.rating());
    entity.setUpdatedAt(Date.from(product.updatedAt()));
    entity.setLabels(new ArrayList<>(List.of("new", "in stock", product.category())));
    return entity;
  }

  public long getId() {
    return id;
  }

  public void setId(long id) {
    this.id = id;
  }

  public String getName() {
    return name;
  }

  public void setName(String name) {
    this.name = name;
  }

  public String getDescription() {
    return description;
  }

  public void setDescription(String description) {
    this.description = description;
  }

  public String getCategory() {
    return category;
  }

  public void setCategory(String category) {
    this.category = category;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public int getStock() {
    return stock;
  }

  public void setStock(int stock) {
    this.stock = stock;
  }

  public boolean isActive() {
    return active;
  }

  public void setActive(boolean active) {
    this.active = active;
  }

  public double getRating() {
    return rating;
  }

  public void setRating(double rating) {
    this.rating = rating;
  }

  public Date getUpdatedAt() {
    return updatedAt;
  }

  public void setUpdatedAt(Date updatedAt) {
    this.updatedAt = updatedAt;
  }

  public List<String> getLabels() {
    return labels;
  }

  public void setLabels(List<String> labels) {
    this.labels = labels;
  }
}
