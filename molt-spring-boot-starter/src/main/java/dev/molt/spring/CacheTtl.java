package dev.molt.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets the TTL of the values that a method stores, in place of its cache's. On a class it holds for
 * every method that has none of its own.
 *
 * <pre>{@code
 * @Cacheable("rates")
 * @CacheTtl("30s")
 * public Rate rate(String currency) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface CacheTtl {
  /** A duration with a unit, such as {@code 10m}, or a placeholder such as {@code ${rates.ttl}}. */
  String value();
}
