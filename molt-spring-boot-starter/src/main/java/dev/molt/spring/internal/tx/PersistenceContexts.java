package dev.molt.spring.internal.tx;

import dev.molt.spring.internal.compat.ClassPath;
import jakarta.persistence.EntityManager;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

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
      factory.setEntityManagerInitializer(own == null ? stamp : stamp.andThen(own));
    }
  }

  /** Returns when the oldest context that holds an entity was opened, or null if none holds one. */
  @Nullable Long oldestSnapshot() {
    Long oldest = null;
    for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
      if (resource instanceof EntityManagerHolder holder
          && mayHoldEntities(holder.getEntityManager())) {
        long opened =
            holder.getEntityManager().getProperties().get(OPENED_AT) instanceof Long stamp
                ? stamp
                : Listening.longAgo();
        if (oldest == null || opened - oldest < 0) {
          oldest = opened;
        }
      }
    }
    return oldest;
  }

  private boolean mayHoldEntities(EntityManager manager) {
    return manager.isOpen() && !(hibernate && HibernateSessions.isEmpty(manager));
  }

  /** A class of its own, so that it is loaded only beside Hibernate. */
  private static final class HibernateSessions {
    static boolean isEmpty(EntityManager manager) {
      return manager.getDelegate() instanceof org.hibernate.Session session
          && session.getStatistics().getEntityCount() == 0;
    }
  }
}
