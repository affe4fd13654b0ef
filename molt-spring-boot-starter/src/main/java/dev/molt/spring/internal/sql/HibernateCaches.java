package dev.molt.spring.internal.sql;

import dev.molt.jdbc.AutoEvict;
import jakarta.persistence.EntityManager;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.hibernate.SessionEventListener;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.engine.spi.SessionImplementor;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Reports the hits of Hibernate's second-level and query caches, which give rows with no SQL. */
final class HibernateCaches {
  private HibernateCaches() {}

  @SuppressWarnings("unchecked") // The field's type is that of the setter's parameter.
  static void watch(Object bean, AutoEvict autoEvict) {
    if (!(bean instanceof AbstractEntityManagerFactoryBean factory)) {
      return;
    }
    var own =
        (Consumer<EntityManager>)
            new DirectFieldAccessor(factory).getPropertyValue("entityManagerInitializer");
    SessionEventListener listener = listener(autoEvict);
    Consumer<EntityManager> listen =
        manager -> {
          if (manager.getDelegate() instanceof SessionImplementor session
              && hasCache(session.getFactory().getSessionFactoryOptions())) {
            session.addEventListeners(listener);
          }
        };
    factory.setEntityManagerInitializer(own == null ? listen : own.andThen(listen));
  }

  private static boolean hasCache(SessionFactoryOptions options) {
    return options.isSecondLevelCacheEnabled() || options.isQueryCacheEnabled();
  }

  /** Which of its methods are abstract depends on Hibernate's version. */
  private static SessionEventListener listener(AutoEvict autoEvict) {
    return (SessionEventListener)
        Proxy.newProxyInstance(
            SessionEventListener.class.getClassLoader(),
            new Class<?>[] {SessionEventListener.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("cacheGetEnd") && Boolean.TRUE.equals(arguments[0])) {
                autoEvict.noteUnseenRead();
              }
              return method.getDeclaringClass() == Object.class
                  ? method.invoke(autoEvict, arguments)
                  : null;
            });
  }
}
