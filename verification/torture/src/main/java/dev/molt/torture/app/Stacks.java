package dev.molt.torture.app;

import dev.molt.torture.ledger.Ledger;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.spi.ConnectionFactories;
import jakarta.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.SqlSessionTemplate;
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

/** JPA beside JDBC, each with its own transaction manager, and R2DBC or MyBatis. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("torture.stacks")
class Stacks {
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

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty("torture.r2dbc")
  static class Reactive implements DisposableBean {
    /** As a bean, it would make Boot leave the data source out. */
    private final ConnectionPool connections;

    Reactive(Assignment assignment) {
      String url =
          assignment
              .jdbcUrl()
              .replaceFirst("jdbc:(.*//)(.*)\\?user=(.*)&password=(.*)", "r2dbc:pool:$1$3:$4@$2");
      connections =
          (ConnectionPool) ConnectionFactories.get(url + "?initialSize=1&lockWaitTimeout=PT0.2S");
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

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty("torture.mybatis")
  static class MyBatis {
    @Bean
    SqlSessionFactoryBean sqlSessionFactory(DataSource source) {
      SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
      factory.setDataSource(source);
      return factory;
    }

    /** One process sends its updates in batches, at its next query or at the commit. */
    @Bean
    MappedRows mappedRows(SqlSessionFactory factory, Assignment assignment, Ledger ledger) {
      factory.getConfiguration().addMapper(MappedRows.Mapper.class);
      ExecutorType executor = assignment.process() == 1 ? ExecutorType.BATCH : ExecutorType.SIMPLE;
      return new MappedRows(
          new SqlSessionTemplate(factory, executor).getMapper(MappedRows.Mapper.class), ledger);
    }
  }
}
