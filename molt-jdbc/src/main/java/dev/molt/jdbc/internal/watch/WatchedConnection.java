package dev.molt.jdbc.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.molt.adapter.Receipt;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stands before a connection. */
final class WatchedConnection extends Wrapper {
  private final Connection connection;

  private WatchedConnection(Connection connection, Watch watch) {
    super(connection, new Link(connection, watch));
    this.connection = connection;
  }

  /** A routing data source may hand on a connection that is watched already. */
  static Connection of(Connection connection, Watch watch) {
    return Proxy.isProxyClass(connection.getClass())
            && Proxy.getInvocationHandler(connection) instanceof WatchedConnection
        ? connection
        : (Connection) new WatchedConnection(connection, watch).proxy();
  }

  @Override
  @Nullable Object call(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    return switch (method.getName()) {
      case "createStatement" -> statement(proxy, forward(method, arguments), null);
      case "prepareStatement", "prepareCall" ->
          statement(proxy, forward(method, arguments), (String) arguments[0]);
      case "getMetaData" ->
          new WatchedMetaData(requireNonNull(forward(method, arguments)), link, proxy).proxy();
      case "commit" -> {
        Consumer<Receipt> row = link.beforeCommit();
        yield then(method, arguments, () -> link.ended(row));
      }
      case "rollback" ->
          arguments.length > 0
              ? then(method, arguments, link::partlyUndone)
              : then(method, arguments, () -> link.ended(receipt -> {}));
      case "setAutoCommit" ->
          Boolean.TRUE.equals(arguments[0]) && !connection.getAutoCommit()
              ? then(method, arguments, () -> link.ended(receipt -> {}))
              : forward(method, arguments);
      case "setTransactionIsolation" ->
          then(method, arguments, () -> link.setIsolation((int) requireNonNull(arguments[0])));
      case "close", "abort" -> then(method, arguments, link::closed);
      default -> forward(method, arguments);
    };
  }

  private Object statement(Object proxy, @Nullable Object statement, @Nullable String text) {
    return new WatchedStatement(requireNonNull(statement), link, proxy, text).proxy();
  }

  /** A call that throws may have had its effect. */
  private @Nullable Object then(Method method, @Nullable Object[] arguments, Runnable next)
      throws Throwable {
    try {
      return forward(method, arguments);
    } finally {
      next.run();
    }
  }

  /** Leads back to the watched connection. */
  private static final class WatchedMetaData extends Wrapper {
    private final Object owner;

    WatchedMetaData(Object target, Link link, Object owner) {
      super(target, link);
      this.owner = owner;
    }

    @Override
    @Nullable Object call(Object proxy, Method method, @Nullable Object[] arguments)
        throws Throwable {
      return method.getName().equals("getConnection") ? owner : forward(method, arguments);
    }
  }
}
