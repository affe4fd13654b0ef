package dev.molt.torture.app;

import dev.molt.torture.ledger.Ledger;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.ConnectionFactories;
import jakarta.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;

/** JPA and R2DBC beside JDBC, each with its own transaction manager. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("torture.stacks")
class Stacks implements DisposableBean {
  /** As a bean, it would make Boot leave the data source out. */
  private final ConnectionPool connections;

  Stacks(Assignment assignment) {
    String url =
        assignment
            .jdbcUrl()
            .replaceFirst("jdbc:(.*//)(.*)\\?user=(.*)&password=(.*)", "r2dbc:pool:$1$3:$4@$2");
    connections =
        (ConnectionPool) ConnectionFactories.get(url + "?initialSize=1&lockWaitTimeout=PT0.2S");
  }

  @Bean
  @Primary
  JdbcTransactionManager jdbc(DataSource source) {
    return new JdbcTransactionManager(source);
  }

  @Bean
  LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource source) {
    LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
    factory.setDataSource(source);
    factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    factory.setManagedTypes(PersistenceManagedTypes.of(Item.class.getName()));
    return factory;
  }

  @Bean
  JpaTransactionManager jpa(EntityManagerFactory factory) {
    return new JpaTransactionManager(factory);
  }

  @Bean
  Entities entities(EntityManagerFactory factory, Ledger ledger) {
    return new Entities(SharedEntityManagerCreator.createSharedEntityManager(factory), ledger);
  }

  @Bean
  R2dbcTransactionManager r2dbc() {
    return new R2dbcTransactionManager(connections);
  }

  @Bean
  ReactiveRows reactiveRows(Ledger ledger) {
    return new ReactiveRows(DatabaseClient.create(connections), ledger);
  }

  @Override
  public void destroy() {
    connections.dispose();
  }
}
