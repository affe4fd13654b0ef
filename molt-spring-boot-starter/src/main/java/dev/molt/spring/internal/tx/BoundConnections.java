package dev.molt.spring.internal.tx;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The connections that a thread keeps with no transaction, as in a method with {@code SUPPORTS}.
 */
final class BoundConnections {
  /** By data source, because asking for the isolation level can take a round trip. */
  private final Map<Object, Boolean> keepSnapshots =
      Collections.synchronizedMap(new WeakHashMap<>());

  boolean anyBound() {
    return bound().findAny().isPresent();
  }

  /** Says whether one of them goes on seeing the database as it was at its first statement. */
  boolean anyKeepsSnapshot() {
    return bound()
        .anyMatch(
            one ->
                keepSnapshots.computeIfAbsent(
                    one.getKey(), source -> keepsSnapshot((ConnectionHolder) one.getValue())));
  }

  private static Stream<Map.Entry<Object, Object>> bound() {
    return TransactionSynchronizationManager.getResourceMap().entrySet().stream()
        .filter(
            one ->
                one.getValue() instanceof ConnectionHolder holder
                    && holder.getConnectionHandle() != null);
  }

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
