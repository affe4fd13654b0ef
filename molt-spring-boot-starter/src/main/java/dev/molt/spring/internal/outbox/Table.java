package dev.molt.spring.internal.outbox;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The table {@code molt_outbox}, in SQL that every supported database takes. */
final class Table {
  /** The most rows that one poll finds. */
  private static final int PAGE = 10_000;

  private static final int TIMEOUT_SECONDS = 10;

  private final JdbcTemplate application;
  private final JdbcTemplate own;

  /** The pool's connections may have auto-commit off. */
  private final TransactionTemplate transaction;

  Table(DataSource database) {
    application = new JdbcTemplate(database);
    own = new JdbcTemplate(database);
    own.setMaxRows(PAGE);
    own.setQueryTimeout(TIMEOUT_SECONDS);
    transaction = new TransactionTemplate(new DataSourceTransactionManager(database));
    // Under MySQL's default a delete locks gaps, which would hold up the application's inserts.
    transaction.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
  }

  void checkExists() {
    try {
      transaction.executeWithoutResult(
          status ->
              own.queryForList("select id, namespace, invalidations from molt_outbox where 1 = 0"));
    } catch (BadSqlGrammarException e) {
      throw new IllegalStateException(
          "molt.outbox.enabled is true, but the table molt_outbox cannot be read. Create it with classpath:dev/molt/spring/outbox/postgresql.sql, mysql.sql or h2.sql.",
          e);
    }
  }

  /** Inserts a row in the caller's transaction, and returns its id. */
  String insert(String namespace, String invalidations) {
    String id = UUID.randomUUID().toString();
    application.update(
        "insert into molt_outbox (id, namespace, invalidations) values (?, ?, ?)",
        id,
        namespace,
        invalidations);
    return id;
  }

  List<String> idsIn(List<String> namespaces) {
    String sql =
        "select id from molt_outbox where namespace in " + places(namespaces) + " order by id";
    return Objects.requireNonNull(
        transaction.execute(status -> own.queryForList(sql, String.class, namespaces.toArray())));
  }

  /** Returns the invalidations of the rows that still exist, by id. */
  Map<String, String> read(List<String> ids) {
    Map<String, String> rows = new HashMap<>();
    String sql = "select id, invalidations from molt_outbox where id in " + places(ids);
    RowCallbackHandler keep = row -> rows.put(row.getString(1), row.getString(2));
    transaction.executeWithoutResult(status -> own.query(sql, keep, ids.toArray()));
    return rows;
  }

  /** Returns the row's new id, or the old one if the row is not committed yet. */
  String rename(String id) {
    String next = UUID.randomUUID().toString();
    Integer changed =
        transaction.execute(
            status -> own.update("update molt_outbox set id = ? where id = ?", next, id));
    return Objects.equals(changed, 1) ? next : id;
  }

  void delete(List<String> ids) {
    transaction.executeWithoutResult(
        status -> own.update("delete from molt_outbox where id in " + places(ids), ids.toArray()));
  }

  private static String places(List<String> values) {
    return "(" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")";
  }
}
