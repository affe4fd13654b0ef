package dev.molt;

import dev.molt.internal.read.RunningCall;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * The load that is running on this thread. Its value already depends on every cached value that it
 * reads here. This class adds what Molt cannot see. Outside a load its methods change nothing.
 *
 * <pre>{@code
 * searches.get("lamp", text -> {
 *   List<Product> found = repository.search(text);
 *   found.forEach(product -> CurrentLoad.dependOnTag("product:" + product.id()));
 *   return found;
 * });
 * molt.invalidateTag("product:42"); // reaches every search that shows it
 * }</pre>
 */
public final class CurrentLoad {
  private CurrentLoad() {}

  /**
   * Makes {@link Molt#invalidateTag} reach the value, and all that are built from it. An
   * invalidation since the load began counts too, so the tag may be named at any point.
   */
  public static void dependOnTag(String tag) {
    RunningCall.onThisThread().dependOnTag(Objects.requireNonNull(tag, "A tag cannot be null"));
  }

  /**
   * Returns a task whose cached reads and tags count for this load, on whichever thread it runs.
   */
  public static Runnable carry(Runnable task) {
    return RunningCall.onThisThread().carry(task);
  }

  /** Returns an executor that carries the load of whoever submits a task. */
  public static Executor carrying(Executor executor) {
    return task -> executor.execute(carry(task));
  }
}
