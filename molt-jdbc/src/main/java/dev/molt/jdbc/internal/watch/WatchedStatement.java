package dev.molt.jdbc.internal.watch;

import dev.molt.jdbc.internal.sql.Plan;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** Stands before a statement of any kind. */
final class WatchedStatement extends Wrapper {
  private static final Object[] NO_VALUES = {};

  private final Object connection;
  private final @Nullable String prepared;
  private final Parameters parameters = new Parameters();

  /** What the batch will write, and the most that it does to the transaction. */
  private @Nullable Changed batch;

  private Plan.Control ofBatch = Plan.Control.NONE;
  private Link.@Nullable Analysed last;
  private @Nullable Execution lastRead;
  private @Nullable Object lastResult;
  private @Nullable Object lastProxy;

  WatchedStatement(Object statement, Link link, Object connection, @Nullable String prepared) {
    super(statement, link);
    this.connection = connection;
    this.prepared = prepared;
  }

  @Override
  @Nullable Object call(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    String name = method.getName();
    return switch (name) {
      case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" ->
          watched(execute(method, arguments), proxy, lastRead);
      case "getResultSet" -> watched(forward(method, arguments), proxy, lastRead);
      case "getGeneratedKeys" -> watched(forward(method, arguments), proxy, null);
      case "addBatch" -> addBatch(method, arguments);
      case "executeBatch", "executeLargeBatch" -> executeBatch(method, arguments);
      case "getConnection" -> connection;
      default -> {
        Object result = forward(method, arguments);
        if (arguments.length > 1
            && name.startsWith("set")
            && arguments[0] instanceof Integer position) {
          parameters.set(name, position, arguments);
        }
        yield result;
      }
    };
  }

  private Link.@Nullable Analysed analyse(@Nullable Object[] arguments) {
    String text = arguments.length == 0 ? prepared : (String) arguments[0];
    return text == null ? null : link.analyse(text);
  }

  private @Nullable Object[] valuesFor(@Nullable Object[] arguments) {
    return arguments.length == 0 ? parameters.copy() : NO_VALUES;
  }

  private @Nullable Object execute(Method method, @Nullable Object[] arguments) throws Throwable {
    Plan plan = null;
    last = null;
    lastRead = null;
    try {
      last = analyse(arguments);
      if (last != null) {
        lastRead = link.before(last, valuesFor(arguments));
        plan = last.sql().plan;
      }
    } catch (RuntimeException failure) {
      link.loseTrack(failure);
    }
    try {
      return forward(method, arguments);
    } finally {
      link.after(plan == null ? Plan.Control.NONE : plan.control(), plan == null || plan.isWrite());
    }
  }

  /**
   * Its thread stops hitting what it touches from now on, as MyBatis would flush it before a query.
   */
  private @Nullable Object addBatch(Method method, @Nullable Object[] arguments) throws Throwable {
    try {
      Link.Analysed statement = analyse(arguments);
      if (statement != null) {
        @Nullable Object[] values = valuesFor(arguments);
        var unused = link.before(statement, values);
        batch = batch == null ? new Changed() : batch;
        batch.add(statement.shape(), writes -> statement.sql().writeTo(writes, values));
        if (statement.sql().plan.control() != Plan.Control.NONE) {
          ofBatch = Plan.Control.UNKNOWN;
        }
      }
    } catch (RuntimeException failure) {
      link.loseTrack(failure);
    }
    return forward(method, arguments);
  }

  /** Another statement's commit may have taken what the batch had added to the connection. */
  private @Nullable Object executeBatch(Method method, @Nullable Object[] arguments)
      throws Throwable {
    Changed due = batch;
    Plan.Control control = ofBatch;
    batch = null;
    ofBatch = Plan.Control.NONE;
    if (due != null) {
      due.shapes.forEach(shape -> link.change(shape, writes -> writes.addAll(due.writes)));
    }
    try {
      return forward(method, arguments);
    } finally {
      link.after(control, true);
    }
  }

  private @Nullable Object watched(
      @Nullable Object result, Object proxy, @Nullable Execution read) {
    if (!(result instanceof ResultSet)) {
      return result;
    }
    if (!result.equals(lastResult)) {
      lastResult = result;
      lastProxy = new WatchedResult(result, link, proxy, last, read).proxy();
    }
    return lastProxy;
  }
}
