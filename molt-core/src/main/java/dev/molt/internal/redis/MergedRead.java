package dev.molt.internal.redis;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One {@code MGET} for fetches that were waiting at the same time, with each key once. */
final class MergedRead {
  private final Fetch.Kind kind;
  private final Map<Object, Integer> known;
  private final List<Object> keys;
  private final List<Fetch<?>> fetches;

  /** Where each key of each fetch is among the command's. */
  private final List<Integer> positions;

  /** Takes about how many fetches are to come. */
  MergedRead(Fetch.Kind kind, int expected) {
    this.kind = kind;
    known = new HashMap<>(3 * expected);
    keys = new ArrayList<>(2 * expected);
    fetches = new ArrayList<>(expected);
    positions = new ArrayList<>(2 * expected);
  }

  void add(Fetch<?> fetch) {
    for (int i = 0; i < fetch.size(); i++) {
      Object key = fetch.key(i);
      Integer next = keys.size();
      Integer earlier = known.putIfAbsent(key, next);
      if (earlier == null) {
        keys.add(key);
      }
      positions.add(earlier == null ? next : earlier);
    }
    fetches.add(fetch);
  }

  int size() {
    return fetches.size();
  }

  /** Makes the command, once all fetches are added. */
  Request request() {
    Request request =
        kind.reader() == null
            ? new Request(CommandType.MGET, keys)
            : kind.reader().call(true, keys);
    if (kind.tracking() != null) {
      request.after(kind.tracking().preface());
    }
    var unused = request.reply().whenComplete(this::share);
    return request;
  }

  private void share(List<Object> values, @Nullable Throwable failure) {
    Throwable problem =
        failure == null && !fits(values)
            ? new IllegalStateException("Not a value for each key")
            : failure;
    int next = 0;
    for (Fetch<?> fetch : fetches) {
      if (problem != null) {
        fetch.fail(problem);
        continue;
      }
      byte[][] picked = new byte[fetch.size()][];
      for (int i = 0; i < picked.length; i++) {
        picked[i] = (byte[]) values.get(positions.get(next++));
      }
      try {
        fetch.receive(picked);
      } catch (RuntimeException unreadable) {
        fetch.fail(unreadable);
      }
    }
  }

  private boolean fits(List<Object> values) {
    boolean fits = values.size() == keys.size();
    for (Object value : values) {
      fits &= value == null || value instanceof byte[];
    }
    return fits;
  }
}
