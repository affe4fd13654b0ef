package dev.molt.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/**
 * Starts the shop.
 *
 * <pre>{@code
 * java -jar shop-exec.jar                       # on Molt
 * java -jar shop-exec.jar --molt.enabled=false  # on RedisCacheManager
 * }</pre>
 */
@SpringBootApplication
@EnableCaching
public class ShopApplication {
  public static void main(String[] args) {
    SpringApplication.run(ShopApplication.class, args);
  }
}
