package dev.molt.shop;

import static java.util.stream.Collectors.toMap;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

/** The source of truth. */
interface ProductRepository extends JpaRepository<Product, Long> {
  default Map<Long, ProductView> findViews(Collection<Long> ids) {
    return findAllById(ids).stream()
        .map(Product::view)
        .collect(toMap(ProductView::id, view -> view));
  }

  @Query(
      """
      select other.id from Product other, Product product
      where product.id = :id and other.category = product.category and other.id <> :id
      order by abs(other.id - :id), other.id limit 4
      """)
  List<Long> findSimilar(long id);

  @Query("select id from Product where category = :category order by id limit 20")
  List<Long> findFirstIds(String category);

  List<Product> findTop10ByNameStartingWithOrderById(String start);

  @Modifying
  @Query("update Product set priceCents = :cents where id = :id")
  int setPrice(long id, long cents);
}
