package dev.molt.shop;

import jakarta.validation.constraints.Size;
import java.util.Collection;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The storefront over HTTP. */
@RestController
@Extra
class StorefrontController {
  private final Catalog catalog;
  private final Storefront storefront;

  StorefrontController(Catalog catalog, Storefront storefront) {
    this.catalog = catalog;
    this.storefront = storefront;
  }

  @GetMapping("/categories/{name}")
  List<ProductView> category(@PathVariable @Size(max = 30) String name) {
    return storefront.category(name);
  }

  @GetMapping("/search")
  List<ProductView> search(@RequestParam @Size(max = 100) String name) {
    return storefront.search(name);
  }

  @GetMapping(path = "/products/{id}/label", produces = "text/plain;charset=UTF-8")
  ResponseEntity<String> label(@PathVariable long id) {
    return ResponseEntity.of(storefront.label(id));
  }

  @GetMapping("/products/{id}/recommendations")
  Collection<ProductView> recommendations(@PathVariable long id) {
    return catalog.findAll(storefront.recommendations(id)).values();
  }

  @GetMapping("/products/{id}/amount-due")
  ResponseEntity<Long> amountDue(@PathVariable long id) {
    return ResponseEntity.of(storefront.amountDue(id));
  }
}
