package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits a method's {@code allEntries = true} to the caller's value of one scope. With no value for
 * the scope, it clears the whole cache.
 *
 * <pre>{@code
 * @CacheEvict(cacheNames = "prices", allEntries = true)
 * @ClearScope("tenant")
 * public void importPrices() {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface ClearScope {
  /** Returns the name of one of the cache's scopes. */
  String value();
}
