package dev.molt.spring.internal.tx;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.PostLoadEvent;
import org.hibernate.event.spi.PostLoadEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Looks into Hibernate's sessions, without running SQL or changing them. It is loaded only beside
 * Hibernate.
 */
final class HibernateSessions {
  private static final String READ_ONLY_STATES = "dev.molt.readOnlyStates";

  /** A session with more entities counts as changed, so that a miss never looks through more. */
  private static final int MOST_ENTITIES = 5_000;

  private HibernateSessions() {}

  /** Hibernate keeps no copy of a read-only entity as it was loaded, so this does. */
  static void watchReadOnlyEntities(EntityManagerFactory factory) {
    if (factory instanceof SessionFactoryImplementor hibernate) {
      Objects.requireNonNull(hibernate.getServiceRegistry().getService(EventListenerRegistry.class))
          .appendListeners(EventType.POST_LOAD, new ReadOnlyStates());
    }
  }

  /** Returns what {@link #holdsChanges} needs in each session's properties. */
  static void prepare(EntityManager manager) {
    manager.setProperty(READ_ONLY_STATES, new IdentityHashMap<>(2));
  }

  @SuppressWarnings("unchecked") // Only prepare sets the property.
  private static @Nullable Map<Object, Object[]> statesIn(EntityManager session) {
    return (Map<Object, Object[]>) session.getProperties().get(READ_ONLY_STATES);
  }

  private static final class ReadOnlyStates implements PostLoadEventListener {
    @Override
    public void onPostLoad(PostLoadEvent event) {
      SessionImplementor session = event.getSession();
      EntityPersister persister = event.getPersister();
      Map<Object, Object[]> states =
          session.isDefaultReadOnly() && persister.isMutable() ? statesIn(session) : null;
      if (states != null && states.size() < MOST_ENTITIES) {
        Object[] state = persister.getValues(event.getEntity());
        Type[] types = persister.getPropertyTypes();
        boolean[] checked = persister.getPropertyCheckability();
        for (int i = 0; i < state.length; i++) {
          // A lazy attribute that is not loaded has a marker in its place.
          if (checked[i]
              && types[i].isMutable()
              && types[i].getReturnedClass().isInstance(state[i])) {
            state[i] = types[i].deepCopy(state[i], session.getFactory());
          }
        }
        states.put(event.getEntity(), state);
      }
    }
  }

  /** Says whether the session may answer with what the database held earlier. */
  static boolean hasOldView(EntityManager manager) {
    if (!(manager.getDelegate() instanceof SessionImplementor session)
        || session.getStatistics().getEntityCount() > 0) {
      return true;
    }
    LogicalConnectionImplementor connection = session.getJdbcCoordinator().getLogicalConnection();
    try {
      return connection.isPhysicallyConnected()
          && !connection.getPhysicalConnection().getAutoCommit();
    } catch (SQLException broken) {
      return true;
    }
  }

  static boolean holdsEntities(EntityManager manager) {
    return !(manager.getDelegate() instanceof SessionImplementor session)
        || session.getStatistics().getEntityCount() > 0;
  }

  static boolean holdsConnection(EntityManager manager) {
    return manager.getDelegate() instanceof SessionImplementor session
        && session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected();
  }

  /** Says whether an entity differs from what was loaded. {@code Session.isDirty} would cascade. */
  static boolean holdsChanges(EntityManager manager) {
    if (!(manager.getDelegate() instanceof SessionImplementor session)) {
      return false;
    }
    PersistenceContext context = session.getPersistenceContextInternal();
    if (context.getNumberOfManagedEntities() > MOST_ENTITIES) {
      return true;
    }
    Map<Object, Object[]> readOnly = session.isDefaultReadOnly() ? statesIn(session) : null;
    for (Map.Entry<Object, EntityEntry> held : context.reentrantSafeEntityEntries()) {
      EntityEntry entry = held.getValue();
      Object[] loaded =
          entry.getLoadedState() != null || readOnly == null
              ? entry.getLoadedState()
              : readOnly.get(held.getKey());
      boolean unknown =
          readOnly != null && readOnly.size() >= MOST_ENTITIES && entry.getPersister().isMutable();
      boolean unsaved = !entry.isExistsInDatabase() || entry.getStatus() == Status.DELETED;
      if (unsaved
          || (loaded == null
              ? unknown
              : differs(held.getKey(), entry.getPersister(), loaded, session))) {
        return true;
      }
    }
    return false;
  }

  private static boolean differs(
      Object entity, EntityPersister persister, Object[] loaded, SessionImplementor session) {
    Object[] current = persister.getValues(entity);
    for (int i = 0; i < current.length; i++) {
      if (loaded[i] instanceof PersistentCollection<?> collection
          && (collection.isDirty() || current[i] != collection)) {
        return true;
      }
    }
    try {
      return persister.findDirty(current, loaded, entity, session) != null;
    } catch (RuntimeException refersToUnsavedEntity) {
      return true;
    }
  }
}
