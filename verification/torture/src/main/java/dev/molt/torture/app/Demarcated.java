package dev.molt.torture.app;

import dev.molt.torture.ledger.Row;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Each cache annotation on one method with each propagation. */
class Demarcated {
  private final Database database;

  Demarcated(Database database) {
    this.database = database;
  }

  @Transactional(propagation = Propagation.REQUIRED)
  @Cacheable("plain")
  public Row findRequired(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.REQUIRED)
  @CacheEvict("plain")
  public Row evictRequired(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.REQUIRED)
  @CachePut("plain")
  public Row putRequired(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.SUPPORTS)
  @Cacheable("plain")
  public Row findSupports(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.SUPPORTS)
  @CacheEvict("plain")
  public Row evictSupports(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.SUPPORTS)
  @CachePut("plain")
  public Row putSupports(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.MANDATORY)
  @Cacheable("plain")
  public Row findMandatory(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.MANDATORY)
  @CacheEvict("plain")
  public Row evictMandatory(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.MANDATORY)
  @CachePut("plain")
  public Row putMandatory(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  @Cacheable("plain")
  public Row findRequiresNew(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  @CacheEvict("plain")
  public Row evictRequiresNew(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  @CachePut("plain")
  public Row putRequiresNew(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  @Cacheable("plain")
  public Row findNotSupported(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  @CacheEvict("plain")
  public Row evictNotSupported(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  @CachePut("plain")
  public Row putNotSupported(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NEVER)
  @Cacheable("plain")
  public Row findNever(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.NEVER)
  @CacheEvict("plain")
  public Row evictNever(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NEVER)
  @CachePut("plain")
  public Row putNever(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NESTED)
  @Cacheable("plain")
  public Row findNested(int id) {
    return database.find(id);
  }

  @Transactional(propagation = Propagation.NESTED)
  @CacheEvict("plain")
  public Row evictNested(int id) {
    return database.update(id, false);
  }

  @Transactional(propagation = Propagation.NESTED)
  @CachePut("plain")
  public Row putNested(int id) {
    return database.update(id, false);
  }
}
