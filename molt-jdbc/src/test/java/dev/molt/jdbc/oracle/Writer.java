package dev.molt.jdbc.oracle;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import javax.sql.DataSource;

/**
 * Makes generated writes in each of the ways that JDBC has. Those that the database refuses count
 * too.
 */
final class Writer {
  /** Takes the connection of an open transaction. */
  interface Inside {
    void check(Connection connection) throws SQLException;
  }

  final Deque<String> latest = new ArrayDeque<>();
  private final Grammar grammar;
  private final Random random;

  Writer(Grammar grammar, Random random) {
    this.grammar = grammar;
    this.random = random;
  }

  void write(DataSource database, Inside inside) throws SQLException {
    latest.clear();
    try (Connection connection = database.getConnection()) {
      int way = random.nextInt(100);
      if (way < 1) {
        run(connection, grammar.next("ddl"));
      } else if (way < 5) {
        throughResult(connection);
      } else if (way < 12) {
        batch(connection, inside);
      } else if (way < 15) {
        run(connection, new Grammar.Sql("begin", List.of()));
        run(connection, grammar.next("update"));
        inside.check(null);
        run(connection, new Grammar.Sql("commit", List.of()));
      } else if (way < 30) {
        transaction(connection, inside);
      } else {
        run(connection, grammar.next("write"));
      }
    }
  }

  private void transaction(Connection connection, Inside inside) throws SQLException {
    connection.setAutoCommit(false);
    latest.add("(transaction)");
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      Savepoint before = connection.setSavepoint();
      if (!run(connection, grammar.next("write")) || random.nextInt(8) == 0) {
        connection.rollback(before);
      }
    }
    // Another caller reads what is committed, and the transaction its own writes.
    inside.check(random.nextBoolean() ? connection : null);
    switch (random.nextInt(4)) {
      case 0 -> connection.rollback();
      case 1 -> connection.setAutoCommit(true);
      default -> connection.commit();
    }
  }

  private void batch(Connection connection, Inside inside) {
    String pattern = grammar.pattern(random.nextBoolean() ? "update" : "insert");
    try (PreparedStatement statement = grammar.fill(pattern, true).prepare(connection)) {
      for (int i = 0; i < 3; i++) {
        Grammar.Sql one = grammar.fill(pattern, true);
        latest.add("(batch) " + one);
        one.bind(statement);
        statement.addBatch();
      }
      if (random.nextBoolean()) {
        run(connection, new Grammar.Sql("select 1", List.of()));
        inside.check(null);
      }
      statement.executeBatch();
    } catch (SQLException refused) {
      requireValid(refused, pattern);
    }
  }

  private void throughResult(Connection connection) {
    String query = "select id, val from grand where id = " + random.nextInt(1, Grammar.IDS + 1);
    latest.add("(updates the result of) " + query);
    try (Statement statement =
            connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery(query)) {
      if (rows.next()) {
        rows.updateInt(2, (rows.getInt(2) + 1) % 5);
        rows.updateRow();
      }
    } catch (SQLException refused) {
      throw new IllegalStateException(query, refused);
    }
  }

  boolean run(Connection connection, Grammar.Sql sql) {
    latest.add(sql.toString());
    try (PreparedStatement statement = sql.prepare(connection)) {
      statement.execute();
      return true;
    } catch (SQLException refused) {
      requireValid(refused, sql.text());
      return false;
    }
  }

  /** A text with a syntax error would test nothing. */
  private static void requireValid(SQLException refused, String text) {
    if (String.valueOf(refused.getMessage()).toLowerCase(Locale.ROOT).contains("syntax")) {
      throw new IllegalStateException(text, refused);
    }
  }
}
