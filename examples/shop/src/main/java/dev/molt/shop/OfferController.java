package dev.molt.shop;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** A write with no evict. The profile's one property has Molt see its SQL. */
@RestController
@Profile("auto-evict")
class OfferController {
  private final ProductRepository products;

  OfferController(ProductRepository products) {
    this.products = products;
  }

  @PutMapping("/products/{id}/offer")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Transactional
  public void offer(@PathVariable long id, @RequestParam @Min(0) @Max(1_000_000_000) long cents) {
    if (products.setPrice(id, cents) == 0) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND, "No product " + id);
    }
  }
}
