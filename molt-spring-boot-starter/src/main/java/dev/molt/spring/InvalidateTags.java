package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Invalidates the entries that have a tag, in every cache. It happens when a {@code CacheEvict}
 * would: after the method, or when the transaction around it ends.
 *
 * <pre>{@code
 * @Transactional
 * @InvalidateTags("'product:' + #product.id")
 * public void update(Product product) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface InvalidateTags {
  /**
   * SpEL expressions over the arguments and {@code #result}, each of which gives a tag, a
   * collection of tags or null.
   */
  String[] value();
}
