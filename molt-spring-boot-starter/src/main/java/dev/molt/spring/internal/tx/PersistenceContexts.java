package dev.molt.spring.internal.tx;

import dev.molt.spring.internal.compat.ClassPath;
import jakarta.persistence.EntityManager;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds the old entities that a thread may see. A persistence context that outlives a transaction,
 * as with open-in-view, answers with the entities that it already holds.
 */
final class PersistenceContexts {
  private static final String OPENED_AT = "dev.molt.openedAtNanos";

  private final boolean hibernate = ClassPath.has("org.hibernate.Session");

  /** Has each persistence context of a factory stamped with the time when it opens. */
  @SuppressWarnings("unchecked") // The field's type is that of the setter's parameter.
  void attachTo(Object bean) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      // There is no getter, and the application's own initializer must still run.
      var own =
          (Consumer<EntityManager>)
              new DirectFieldAccessor(factory).getPropertyValue("entityManagerInitializer");
      Consumer<EntityManager> stamp = manager -> manager.setProperty(OPENED_AT, System.nanoTime());
      if (hibernate) {
        stamp = stamp.andThen(watching(factory));
      }
      factory.setEntityManagerInitializer(own == null ? stamp : stamp.andThen(own));
    }
  }

  /**
   * The factory may start in the background, so it is first looked at when it has opened a session.
   */
  private static Consumer<EntityManager> watching(AbstractEntityManagerFactoryBean factory) {
    Supplier<Boolean> watched =
        SingletonSupplier.of(
            () -> {
              HibernateSessions.watchReadOnlyEntities(factory.getNativeEntityManagerFactory());
              return true;
            });
    return manager -> {
      if (Boolean.TRUE.equals(watched.get())) {
        HibernateSessions.prepare(manager);
      }
    };
  }

  /** Adds what a resource holds, if it is a persistence context. */
  Held add(Object resource, Held others) {
    if (!(resource instanceof EntityManagerHolder holder) || !holder.getEntityManager().isOpen()) {
      return others;
    }
    EntityManager manager = holder.getEntityManager();
    // Hibernate keeps the connection of its first query until the context closes.
    Held held =
        hibernate && HibernateSessions.holdsConnection(manager) ? others.connection() : others;
    if (hibernate && !HibernateSessions.hasOldView(manager)) {
      return held;
    }
    return held.view(
        manager.getProperties().get(OPENED_AT) instanceof Long stamp ? stamp : Listening.longAgo());
  }

  boolean mayHoldEntities(Object resource) {
    return resource instanceof EntityManagerHolder holder
        && holder.getEntityManager().isOpen()
        && (!hibernate || HibernateSessions.holdsEntities(holder.getEntityManager()));
  }

  boolean holdsChanges(Object resource) {
    return hibernate
        && resource instanceof EntityManagerHolder holder
        && holder.getEntityManager().isOpen()
        && HibernateSessions.holdsChanges(holder.getEntityManager());
  }
}
