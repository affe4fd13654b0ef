package dev.molt.shop;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Collection;
import java.util.List;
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

  @GetMapping
  Collection<ProductView> findAll(@RequestParam @Size(max = 100) List<@NotNull Long> ids) {
    return catalog.findAll(ids).values();
  }

  @PutMapping("/{id}/price")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void changePrice(@PathVariable long id, @RequestParam @Min(0) @Max(1_000_000_000) long cents) {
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
