package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Evicts one entry for each id, as the counterpart of {@link CacheableAll}. It happens when a
 * {@code CacheEvict} would: after the method, or when the transaction around it ends.
 *
 * <pre>{@code
 * @CacheEvictAll("products")
 * public void discontinue(Collection<Long> ids) { ... }
 *
 * @CacheEvictAll(value = "products", ids = "#result.![id]")
 * public List<Product> reprice(String category) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CacheEvictAll {
  /** The names of the caches. */
  String[] value();

  /**
   * A SpEL expression over the arguments and {@code #result} that gives a collection or an array.
   * By default it is the method's one parameter of such a type.
   */
  String ids() default "";

  /**
   * A SpEL expression for the key of one id, which is {@code #id} here. By default the id is the
   * key.
   */
  String key() default "";
}
