package dev.molt.torture.app;

import dev.molt.torture.ledger.Row;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.io.Serializable;

/** A row as a JPA entity. Hibernate raises its version when it flushes a new stamp. */
@Entity
class Item implements Serializable {
  private static final long serialVersionUID = 1L;

  @Id int id;
  @Version long version;
  boolean doomed;
  long stamp;

  Row row() {
    return new Row(id, version, doomed);
  }
}
