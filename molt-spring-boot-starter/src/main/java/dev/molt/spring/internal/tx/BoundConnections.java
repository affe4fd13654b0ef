package dev.molt.spring.internal.tx;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.springframework.jdbc.datasource.ConnectionHolder;

/**
 * The connections that a thread keeps with no transaction, as in a method with {@code SUPPORTS}.
 */
final class BoundConnections {
  /** By data source, because asking for the isolation level can take a round trip. */
  private final Map<Object, Boolean> keepSnapshots =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Adds what a resource holds, if it is a connection or a MyBatis session. */
  Held add(Object source, Object resource, Held others) {
    if (resource instanceof ConnectionHolder holder && holder.getConnectionHandle() != null) {
      return keepSnapshots.computeIfAbsent(source, unused -> keepsSnapshot(holder))
          ? others.connection().view(Listening.longAgo())
          : others.connection();
    }
    return Held.isOfMyBatis(resource) ? others.view(Listening.longAgo()) : others;
  }

  /** Says whether it goes on seeing the database as it was at its first statement. */
  private static boolean keepsSnapshot(ConnectionHolder holder) {
    try {
      Connection connection = holder.getConnection();
      return !connection.getAutoCommit()
          && connection.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED;
    } catch (SQLException broken) {
      return true;
    }
  }
}
