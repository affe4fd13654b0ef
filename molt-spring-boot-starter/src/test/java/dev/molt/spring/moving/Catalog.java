package dev.molt.spring.moving;

import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** The cached methods of every test application. The caller passes in the source. */
public class Catalog {
  @Cacheable(cacheNames = "user", key = "#key")
  public Object user(Object key, Supplier<?> source) {
    return source.get();
  }

  @CachePut(cacheNames = "user", key = "#key")
  public Object saveUser(Object key, Supplier<?> source) {
    return source.get();
  }

  @CacheEvict(cacheNames = "user", key = "#key")
  public void evictUser(Object key) {}

  @CacheEvict(cacheNames = "user", allEntries = true)
  public void clearUsers() {}

  @Cacheable(cacheNames = "role", key = "#key")
  public Object role(Object key, Supplier<?> source) {
    return source.get();
  }

  @CachePut(cacheNames = "role", key = "#key")
  public Object saveRole(Object key, Supplier<?> source) {
    return source.get();
  }

  @CacheEvict(cacheNames = "role", key = "#key")
  public void evictRole(Object key) {}

  @CacheEvict(cacheNames = "role", allEntries = true)
  public void clearRoles() {}

  @Cacheable(cacheNames = "probe", key = "#key")
  public Object probe(Object key, Supplier<?> source) {
    return source.get();
  }

  @CacheEvict(cacheNames = "probe", key = "#key")
  public void evictProbe(Object key) {}
}
