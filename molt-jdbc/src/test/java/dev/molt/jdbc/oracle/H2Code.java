package dev.molt.jdbc.oracle;

import java.sql.Connection;
import java.sql.SQLException;
import org.h2.api.Trigger;

/** H2's functions and triggers are Java. */
public final class H2Code implements Trigger {
  public static int bump(Connection connection, int who) throws SQLException {
    return bump(connection, "grand", who);
  }

  private static int bump(Connection connection, String table, Object who) throws SQLException {
    try (var statement = connection.createStatement()) {
      return statement.executeUpdate(
          "update " + table + " set val = mod(val + 1, 5) where id = " + who);
    }
  }

  @Override
  public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
    bump(connection, "journal", after[0]);
  }
}
