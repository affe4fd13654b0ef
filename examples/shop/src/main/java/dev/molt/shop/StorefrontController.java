package dev.molt.shop;

import java.util.Collection;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The storefront over HTTP. */
@RestController
@RequestMapping("/products/{id}")
@Extra
class StorefrontController {
  private final Catalog catalog;
  private final Storefront storefront;

  StorefrontController(Catalog catalog, Storefront storefront) {
    this.catalog = catalog;
    this.storefront = storefront;
  }

  @GetMapping(path = "/label", produces = "text/plain;charset=UTF-8")
  ResponseEntity<String> label(@PathVariable long id) {
    return ResponseEntity.of(storefront.label(id));
  }

  @GetMapping("/recommendations")
  Collection<ProductView> recommendations(@PathVariable long id) {
    return catalog.findAll(storefront.recommendations(id)).values();
  }

  @GetMapping("/amount-due")
  ResponseEntity<Long> amountDue(@PathVariable long id) {
    return ResponseEntity.of(storefront.amountDue(id));
  }
}
