package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the entries that a method reads and stores, so that {@link InvalidateTags} can reach them. A
 * tag that follows from the key must be the same on every method that reads or stores the entry.
 * One that uses {@code #result} is kept with the value.
 *
 * <pre>{@code
 * @Cacheable("pages")
 * @CacheTags("'product:' + #id")
 * public Page productPage(long id) { ... }
 *
 * @Cacheable("searches")
 * @CacheTags("#result.!['product:' + id]")
 * public List<Product> search(String text) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CacheTags {
  /**
   * SpEL expressions over the arguments and {@code #result}, each of which gives a tag, a
   * collection of tags or null.
   */
  String[] value();
}
