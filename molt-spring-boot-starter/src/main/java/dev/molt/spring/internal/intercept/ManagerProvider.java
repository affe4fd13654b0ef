package dev.molt.spring.internal.intercept;

/**
 * Declares the {@code MoltCacheManager} of an adopted manager, which is known only once that
 * exists.
 */
public interface ManagerProvider {
  void provide();
}
