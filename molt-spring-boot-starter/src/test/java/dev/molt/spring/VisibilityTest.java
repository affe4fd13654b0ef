package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.fresh;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Crosses each cache operation with each return type, propagation, outcome and outer transaction.
 * The model: once a method has ended, a cached read gives each caller what a query would give it.
 */
class VisibilityTest {
  private static final String BY_RESULT = "#result.toString().replaceAll('Optional.|:.*', '')";
  private static Class<?> methods;

  enum Operation {
    READ("@Cacheable(cacheNames = \"names\", key = \"#id\") @CacheTags(\"#id\")"),
    PUT("@CachePut(cacheNames = \"names\", key = \"#id\") @CacheTags(\"#id\")"),
    PUT_BY_RESULT(
        "@CachePut(cacheNames = \"names\", key = \"" + BY_RESULT + "\") @CacheTags(\"#id\")"),
    EVICT("@CacheEvict(cacheNames = \"names\", key = \"#id\")"),
    EVICT_BY_RESULT("@CacheEvict(cacheNames = \"names\", key = \"" + BY_RESULT + "\")"),
    EVICT_BEFORE("@CacheEvict(cacheNames = \"names\", key = \"#id\", beforeInvocation = true)"),
    CLEAR("@CacheEvict(cacheNames = \"names\", allEntries = true)"),
    TAG("@InvalidateTags(\"#id\")");

    final String annotations;

    Operation(String annotations) {
      this.annotations = annotations;
    }
  }

  enum Returns {
    VALUE("String"),
    OPTIONAL("java.util.Optional<String>"),
    FUTURE("java.util.concurrent.CompletableFuture<String>"),
    MONO("reactor.core.publisher.Mono<String>");

    final String type;

    Returns(String type) {
      this.type = type;
    }
  }

  enum Outcome {
    RETURNS,
    MARKS_ROLLBACK,
    THROWS_UNCHECKED,
    THROWS_CHECKED
  }

  enum Outer {
    NONE,
    COMMITS,
    ROLLS_BACK
  }

  /** A propagation of null stands for a method with no {@code Transactional}. */
  record Case(
      Operation operation, Returns returns, Propagation propagation, Outcome outcome, Outer outer) {
    boolean joins() {
      return outer != Outer.NONE
          && propagation != Propagation.REQUIRES_NEW
          && propagation != Propagation.NOT_SUPPORTED;
    }

    boolean autoCommits() {
      return !joins()
          && !Arrays.asList(Propagation.REQUIRED, Propagation.REQUIRES_NEW, Propagation.NESTED)
              .contains(propagation);
    }

    boolean makesSense() {
      boolean refused =
          propagation == (outer == Outer.NONE ? Propagation.MANDATORY : Propagation.NEVER);
      return !refused
          && !(outcome == Outcome.MARKS_ROLLBACK
              && (autoCommits() || propagation == null || returns == Returns.MONO));
    }

    /**
     * As in Spring, a method that writes with no transaction and then fails invalidates nothing.
     */
    boolean isPromised() {
      boolean sentAnyway =
          returns == Returns.FUTURE
              || (returns == Returns.MONO && !operation.name().endsWith("RESULT"));
      boolean unchecked =
          outcome == Outcome.THROWS_UNCHECKED
              || (outcome == Outcome.THROWS_CHECKED && returns == Returns.MONO);
      return !(autoCommits() && unchecked && !sentAnyway);
    }
  }

  static class Names {
    @Cacheable(cacheNames = "names", key = "#id")
    @CacheTags("#id")
    public String find(String id, Supplier<String> query) {
      return query.get();
    }

    @Cacheable(cacheNames = "names", key = "#id")
    @CacheTags("#id")
    public Mono<String> findMono(String id, Mono<String> query) {
      return query;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement
  static class CacheOutside {}

  @Configuration(proxyBeanMethods = false)
  @EnableTransactionManagement(order = 0)
  static class TransactionOutside {}

  private static List<Propagation> propagations() {
    return Stream.concat(Stream.of((Propagation) null), Stream.of(Propagation.values())).toList();
  }

  /** Writes the annotated methods as an application would, one for each combination. */
  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException, IllegalAccessException {
    StringBuilder source =
        new StringBuilder(
            "package dev.molt.spring; import org.springframework.cache.annotation.*; import org.springframework.transaction.annotation.*; class Crossed {");
    for (Operation operation : Operation.values()) {
      for (Returns returns : Returns.values()) {
        for (Propagation propagation : propagations()) {
          String transactional =
              propagation == null
                  ? ""
                  : "@Transactional(value = \"%s\", propagation = Propagation.%s)"
                      .formatted(returns == Returns.MONO ? "r2dbc" : "jdbc", propagation);
          source.append(
              "%s %s public %s %s_%s_%s(String id, java.util.concurrent.Callable<%3$s> body) throws Exception { return body.call(); }%n"
                  .formatted(
                      operation.annotations,
                      transactional,
                      returns.type,
                      operation,
                      returns,
                      propagation));
        }
      }
    }
    Path file = Files.writeString(folder.resolve("Crossed.java"), source + "}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-parameters", "-proc:none", file.toString()))
        .isZero();
    methods =
        MethodHandles.lookup().defineClass(Files.readAllBytes(folder.resolve("Crossed.class")));
  }

  private Instance app;
  private JdbcTemplate jdbc;
  private DatabaseClient r2dbc;
  private final List<String> wrong = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"true,true", "false,false"})
  void aCachedReadGivesWhatAQueryWould(boolean cacheOutside, boolean inPlace) {
    String name = fresh();
    ConnectionFactory connections =
        ConnectionFactories.get("r2dbc:h2:mem:///" + name + "?options=DB_CLOSE_DELAY=-1");
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1");
      jdbc = new JdbcTemplate(pool);
      r2dbc = DatabaseClient.create(connections);
      jdbc.execute("create table names (id varchar(64) primary key, name varchar(64))");
      app =
          Instance.of(name)
              .laidOutFor(inPlace ? new Instance.InPlace() {} : this)
              .bean(DataSource.class, pool)
              .bean(ConnectionFactory.class, connections)
              .start(
                  cacheOutside ? CacheOutside.class : TransactionOutside.class,
                  Managers.class,
                  Names.class,
                  methods);
      List<Case> cases = cases();
      try {
        cases.forEach(this::check);
      } finally {
        app.close();
      }
      assertThat(cases).hasSizeGreaterThan(2000);
    }
    assertThat(String.join("\n", wrong)).isEmpty();
  }

  static class Managers {
    @Bean
    DataSourceTransactionManager jdbc(DataSource pool) {
      return new DataSourceTransactionManager(pool);
    }

    @Bean
    R2dbcTransactionManager r2dbc(ConnectionFactory connections) {
      return new R2dbcTransactionManager(connections);
    }
  }

  private static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (Operation operation : Operation.values()) {
      for (Returns returns : Returns.values()) {
        for (Propagation propagation : propagations()) {
          for (Outcome outcome : Outcome.values()) {
            Stream.of(Outer.values())
                .map(outer -> new Case(operation, returns, propagation, outcome, outer))
                .filter(one -> one.makesSense() && one.isPromised())
                .forEach(cases::add);
          }
        }
      }
    }
    return cases;
  }

  private void check(Case one) {
    String id = fresh();
    jdbc.update("insert into names values (?, ?)", id, id + ":old");
    if (one.operation != Operation.READ) {
      cached(id);
    }
    Consumer<ContextView> body =
        context -> {
          call(one, id, context);
          if (one.outer != Outer.NONE) {
            expect(
                one,
                "others before the outer end",
                elsewhere(() -> one.operation == Operation.READ ? cachedOrQueried(id) : cached(id)),
                elsewhere(() -> query(id)));
            Mono<String> query =
                r2dbc
                    .sql("select name from names where id = '" + id + "'")
                    .map(row -> row.get(0, String.class))
                    .one();
            boolean reactive = one.returns == Returns.MONO;
            expect(
                one,
                "its caller",
                reactive
                    ? app.bean(Names.class).findMono(id, query).contextWrite(context).block()
                    : cached(id),
                reactive ? query.contextWrite(context).block() : query(id));
          }
        };
    try {
      inOuter(one, body);
    } catch (UnexpectedRollbackException marked) {
      assertThat(one.outcome).isNotEqualTo(Outcome.RETURNS);
    }
    if (one.operation == Operation.PUT
        && one.outcome == Outcome.RETURNS
        && one.outer == Outer.NONE) {
      expect(one, "the put", app.bean(Names.class).find(id, () -> "a miss"), query(id));
    }
    expect(one, "others at the end", cached(id), query(id));
  }

  private void expect(Case one, String who, String cached, String queried) {
    if (!cached.equals(queried)) {
      wrong.add("%s: %s got %s".formatted(one, who, cached.replaceAll(".*:", "")));
    }
  }

  private String query(String id) {
    return jdbc.queryForObject("select name from names where id = ?", String.class, id);
  }

  private String cached(String id) {
    return app.bean(Names.class).find(id, () -> query(id));
  }

  /** Stores nothing, because the read's own write has no evict that would remove it. */
  private String cachedOrQueried(String id) {
    try {
      return app.bean(Names.class)
          .find(
              id,
              () -> {
                throw new NoSuchElementException();
              });
    } catch (NoSuchElementException miss) {
      return query(id);
    }
  }

  private void inOuter(Case one, Consumer<ContextView> body) {
    if (one.outer == Outer.NONE) {
      body.accept(Context.empty());
    } else if (one.returns == Returns.MONO) {
      TransactionalOperator.create(app.bean(R2dbcTransactionManager.class))
          .execute(
              tx ->
                  Mono.deferContextual(
                      context ->
                          Mono.fromRunnable(
                                  () -> {
                                    body.accept(context);
                                    if (one.outer == Outer.ROLLS_BACK) {
                                      tx.setRollbackOnly();
                                    }
                                  })
                              .subscribeOn(Schedulers.boundedElastic())))
          .blockLast();
    } else {
      new TransactionTemplate(app.bean(DataSourceTransactionManager.class))
          .executeWithoutResult(
              tx -> {
                body.accept(Context.empty());
                if (one.outer == Outer.ROLLS_BACK) {
                  tx.setRollbackOnly();
                }
              });
    }
  }

  private void call(Case one, String id, ContextView context) {
    Exception failure =
        switch (one.outcome) {
          case THROWS_UNCHECKED -> new IllegalStateException("planned");
          case THROWS_CHECKED -> new IOException("planned");
          default -> null;
        };
    Callable<Object> body = () -> body(one, id, failure);
    try {
      Object result =
          methods
              .getMethod(
                  "%s_%s_%s".formatted(one.operation, one.returns, one.propagation),
                  String.class,
                  Callable.class)
              .invoke(app.bean(methods), id, body);
      if (result instanceof Mono<?> mono) {
        mono.contextWrite(context).block();
      } else if (result instanceof CompletableFuture<?> future) {
        future.join();
      }
      assertThat(failure).as("%s", one).isNull();
    } catch (ReflectiveOperationException | RuntimeException e) {
      assertThat(NestedExceptionUtils.getMostSpecificCause(e)).as("%s", one).isSameAs(failure);
    }
  }

  private Object body(Case one, String id, Exception failure) throws Exception {
    String name = id + ":new";
    String update = "update names set name = '%s' where id = '%s'".formatted(name, id);
    if (one.returns == Returns.MONO) {
      return r2dbc.sql(update).then().then(failure == null ? Mono.just(name) : Mono.error(failure));
    }
    jdbc.update(update);
    if (one.outcome == Outcome.MARKS_ROLLBACK) {
      TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    }
    if (one.returns == Returns.FUTURE) {
      return failure == null ? completedFuture(name) : failedFuture(failure);
    }
    if (failure != null) {
      throw failure;
    }
    return one.returns == Returns.VALUE ? name : Optional.of(name);
  }
}
