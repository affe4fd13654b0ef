package dev.molt.shop;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The catalogue over HTTP. */
@RestController
@RequestMapping("/products")
class CatalogController {
  private final Catalog catalog;

  CatalogController(Catalog catalog) {
    this.catalog = catalog;
  }

  @GetMapping("/{id}")
  ResponseEntity<ProductView> find(@PathVariable long id) {
    return ResponseEntity.of(catalog.find(id));
  }

  @PutMapping("/{id}/price")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void changePrice(@PathVariable long id, @RequestParam long cents) {
    if (cents < 0) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "cents must not be negative");
    }
    if (!catalog.changePrice(id, cents)) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND, "No product " + id);
    }
  }

  @PostMapping("/reload")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void reloadAll() {
    catalog.reloadAll();
  }
}
