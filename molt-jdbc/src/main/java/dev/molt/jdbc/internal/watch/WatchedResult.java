package dev.molt.jdbc.internal.watch;

import dev.molt.jdbc.internal.sql.Plan;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Stands before a result, to count its rows and to see changes that are made through it. */
final class WatchedResult extends Wrapper {
  private final Object statement;
  private final Link.@Nullable Analysed query;
  private @Nullable Execution read;

  WatchedResult(
      Object result,
      Link link,
      Object statement,
      Link.@Nullable Analysed query,
      @Nullable Execution read) {
    super(result, link);
    this.statement = statement;
    this.query = query;
    this.read = read;
  }

  @Override
  boolean canWrite() {
    return false;
  }

  @Override
  @Nullable Object call(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "next" -> {
        Object found = forward(method, arguments);
        if (read != null && Boolean.TRUE.equals(found)) {
          read.rows++;
        }
        return found;
      }
      // A row that is seen twice must not count twice.
      case "previous", "first", "beforeFirst", "absolute", "relative" -> read = null;
      case "getStatement" -> {
        return statement;
      }
      case "insertRow", "updateRow", "deleteRow" -> {
        return change(method, arguments);
      }
      default -> {}
    }
    return forward(method, arguments);
  }

  private @Nullable Object change(Method method, @Nullable Object[] arguments) throws Throwable {
    read = null;
    if (query != null) {
      link.change(query.shape(), query.sql()::writeResultTo);
    }
    try {
      return forward(method, arguments);
    } finally {
      link.after(Plan.Control.NONE, true);
    }
  }
}
