package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the entries that a method reads and stores, so that {@link InvalidateTags} can reach them.
 * Tags must follow from the key, and be the same on every method that reads or stores the entry.
 *
 * <pre>{@code
 * @Cacheable("pages")
 * @CacheTags("'product:' + #id")
 * public Page productPage(long id) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface CacheTags {
  /**
   * SpEL expressions over the arguments, each of which gives a tag, a collection of tags or null.
   * Only a {@code CachePut} can use {@code #result}.
   */
  String[] value();
}
