package dev.molt.spring.internal.outbox;

import dev.molt.spring.internal.compat.ClassPath;
import dev.molt.spring.internal.compat.Fields;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.ClassUtils;

/** Recognises applications whose connections go to a database that depends on the caller. */
final class Routing {
  private static final String TENANTS_CONNECTIONS =
      "org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider";

  private Routing() {}

  /** Spring's class and those of other libraries have nothing but their names in common. */
  static boolean isIn(DataSource database) {
    Object target = Fields.unproxied(database);
    if (target instanceof DelegatingDataSource wrapper && wrapper.getTargetDataSource() != null) {
      return isIn(wrapper.getTargetDataSource());
    }
    return Stream.<Class<?>>iterate(target.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> type.getSimpleName().endsWith("RoutingDataSource"));
  }

  static boolean isInHibernate(ListableBeanFactory beans) {
    return ClassPath.has(TENANTS_CONNECTIONS)
        && beans.getBeanNamesForType(
                    ClassUtils.resolveClassName(
                        TENANTS_CONNECTIONS, Routing.class.getClassLoader()))
                .length
            > 0;
  }
}
