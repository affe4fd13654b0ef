package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import jakarta.persistence.EntityManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The cached service on JPA. */
class Entities {
  private final EntityManager entities;
  private final Ledger ledger;

  Entities(EntityManager entities, Ledger ledger) {
    this.entities = entities;
    this.ledger = ledger;
  }

  public Item read(int id) {
    return entities.find(Item.class, id);
  }

  @Cacheable("entity")
  public Item find(int id) {
    return load(id);
  }

  @Transactional(value = "jpa", readOnly = true)
  @Cacheable("entity")
  public Item findInTransaction(int id) {
    return load(id);
  }

  @Transactional("jpa")
  @CacheEvict("entity")
  public Item updateAndEvict(int id) {
    return update(id);
  }

  @Transactional("jpa")
  @CachePut("entity")
  public Item updateAndPut(int id) {
    return update(id);
  }

  @Transactional(value = "jpa", propagation = Propagation.REQUIRES_NEW)
  @CacheEvict("entity")
  public Item updateApart(int id) {
    return update(id);
  }

  @Transactional("jpa")
  public Item updateWithoutEvict(int id) {
    return update(id);
  }

  @Transactional(value = "jpa", propagation = Propagation.REQUIRES_NEW)
  public Item updateApartWithoutEvict(int id) {
    return update(id);
  }

  private Item load(int id) {
    ledger.add(Count.LOADS, 1);
    Item item = read(id);
    Database.dawdle();
    return item;
  }

  private Item update(int id) {
    Item item = read(id);
    item.stamp++;
    return item;
  }
}
