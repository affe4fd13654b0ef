package dev.molt.shop;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

/** The source of truth. */
interface ProductRepository extends JpaRepository<Product, Long> {
  @Modifying
  @Query("update Product set priceCents = :cents where id = :id")
  int setPrice(long id, long cents);
}
