package dev.molt.shop;

import java.util.Optional;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Personal data, of which Redis sees neither the key nor the value. The profile needs secrets. */
@RestController
@Profile("customers")
@ConditionalOnClass(name = "dev.molt.Molt") // Nothing else would hash or encrypt.
@ConditionalOnProperty(name = "molt.enabled", matchIfMissing = true)
class Customers {
  record Customer(String email, String name, String address) {}

  private final JdbcClient database;

  Customers(JdbcClient database) {
    this.database = database;
  }

  @GetMapping("/customers/{email}")
  @Cacheable("customers")
  public Optional<Customer> find(@PathVariable String email) {
    return database
        .sql("select email, name, address from customer where email = ?")
        .param(email)
        .query(Customer.class)
        .optional();
  }
}
