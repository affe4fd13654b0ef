package dev.molt.spring;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tenant, locale or currency of the current call. Molt asks for each scope and variant
 * that a cache declares, and refuses the call if one has no value. Of several such beans, the first
 * in their order that has a value counts.
 *
 * <pre>{@code
 * // molt.caches.prices.scopes=tenant
 * @Bean
 * ScopeResolver tenants() {
 *   return name -> name.equals("tenant") ? Tenants.current() : null;
 * }
 * }</pre>
 */
@FunctionalInterface
public interface ScopeResolver {

  /**
   * Returns the value on the calling thread, or null if there is none.
   *
   * @param name a scope or a variant, in lower case
   */
  @Nullable String resolve(String name);

  /**
   * Returns the value for a subscriber to a reactive method. Null leaves it to {@link
   * #resolve(String)}.
   *
   * @param context the entries of the subscriber's Reactor context
   */
  default @Nullable String resolve(String name, Map<Object, Object> context) {
    return null;
  }
}
