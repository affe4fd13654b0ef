package dev.molt.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/**
 * Starts the shop.
 *
 * <pre>{@code
 * java -jar shop-exec.jar
 * java -jar shop-exec.jar --spring.profiles.active=extras  # with what only Molt has
 * }</pre>
 */
@SpringBootApplication
@EnableCaching
public class ShopApplication {
  public static void main(String[] args) {
    SpringApplication.run(ShopApplication.class, args);
  }
}
