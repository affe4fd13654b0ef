package dev.molt.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/** A cached table of names. An update of a row that is not there inserts it. */
public class Rows {
  public static final String ROWS = "rows";

  /** Transactions on the application's data source. */
  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class InTransactions {
    @Bean
    PlatformTransactionManager transactionManager(DataSource database) {
      return new DataSourceTransactionManager(database);
    }
  }

  private final JdbcTemplate jdbc;
  private final AtomicInteger loads = new AtomicInteger();

  public Rows(DataSource database) {
    jdbc = new JdbcTemplate(database);
    jdbc.execute("create table if not exists names (id varchar(64) primary key, name varchar(64))");
  }

  public static DataSource h2() {
    return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
  }

  public int loads() {
    return loads.get();
  }

  public String select(String id) {
    return jdbc.queryForList("select name from names where id = ?", String.class, id).stream()
        .findFirst()
        .orElse(null);
  }

  public void write(String id, String name) {
    if (jdbc.update("update names set name = ? where id = ?", name, id) == 0) {
      jdbc.update("insert into names values (?, ?)", id, name);
    }
  }

  @Cacheable(ROWS)
  public String find(String id) {
    loads.incrementAndGet();
    return select(id);
  }

  @Cacheable(ROWS)
  public CompletableFuture<String> findFuture(String id) {
    return completedFuture(select(id));
  }

  @CacheableAll(ROWS)
  public Map<String, String> findAll(List<String> ids) {
    return ids.stream().collect(Collectors.toMap(id -> id, this::select));
  }

  @CacheableAll(value = ROWS, key = "#id")
  public Map<String, String> findAllWith(List<String> ids, Supplier<String> body) {
    return Map.of(ids.get(0), body.get());
  }

  @Cacheable(cacheNames = ROWS, key = "#id")
  public String findWith(String id, Supplier<String> body) {
    return body.get();
  }

  @Cacheable("tagged")
  @CacheTags("'row:' + #id")
  public String findTagged(String id) {
    return select(id);
  }

  @Transactional
  @CachePut(cacheNames = ROWS, key = "#id")
  public String save(String id, String name) {
    write(id, name);
    return name;
  }

  @Transactional
  @CachePut(cacheNames = ROWS, key = "#id")
  public String saveAndRollBack(String id, String name) {
    write(id, name);
    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    return name;
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#id")
  public void update(String id, String name) {
    write(id, name);
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#id")
  public void updateAnd(String id, String name, Callable<?> then) throws Exception {
    write(id, name);
    then.call();
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#id", beforeInvocation = true)
  public void evictThenUpdate(String id, String name, Runnable then) {
    write(id, name);
    then.run();
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#result")
  public String updateReturningId(String id, String name) {
    write(id, name);
    return id;
  }

  @Transactional
  @InvalidateTags("'row:' + #id")
  public void updateTagged(String id, String name) {
    write(id, name);
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#result")
  public String updateAndFail(String id, String name, Exception failure) throws Exception {
    write(id, name);
    throw failure;
  }

  @Transactional(isolation = Isolation.READ_UNCOMMITTED)
  @Cacheable(ROWS)
  public String findDirty(String id) {
    return select(id);
  }

  @CacheEvict(cacheNames = ROWS, key = "#id")
  public void evictAfter(String id, Runnable body) {
    body.run();
  }

  @Transactional
  @CacheEvict(cacheNames = ROWS, key = "#result")
  public String updateReturningIdAnd(String id, String name, Runnable then) {
    write(id, name);
    then.run();
    return id;
  }
}
