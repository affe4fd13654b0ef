package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Caches a method that finds many values at once, with one entry for each id. The method is called
 * with only the ids that missed, and shares its entries with the method that finds one value.
 *
 * <pre>{@code
 * @Cacheable("products")
 * public Optional<Product> find(long id) { ... }
 *
 * @CacheableAll("products")
 * public Map<Long, Product> findAll(Collection<Long> ids) { ... }
 * }</pre>
 *
 * <p>The method returns a {@code Map}, and has one parameter that is an {@code Iterable}, a {@code
 * Collection}, a {@code List} or a {@code Set}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CacheableAll {
  /** The name of the cache. */
  String value();

  /**
   * A SpEL expression for the key of one id, which is {@code #id} here and in {@link CacheTags}. By
   * default the id is the key. A method with further parameters needs one.
   */
  String key() default "";
}
