package dev.molt.internal.redis;

import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One {@code MGET} for fetches that were waiting at the same time, with each key once. */
final class MergedRead {
  private record Part(Fetch fetch, List<Integer> positions) {}

  private final Request request = Request.of(CommandType.MGET);
  private final Map<Object, Integer> positions = new HashMap<>();
  private final List<Part> parts = new ArrayList<>();

  MergedRead(boolean tracked) {
    if (tracked) {
      request.after(Request.of(CommandType.CLIENT, "CACHING", "YES"));
    }
    var unused = request.reply().whenComplete(this::share);
  }

  private void share(List<Object> values, @Nullable Throwable failure) {
    for (Part part : parts) {
      if (failure == null) {
        part.fetch.values().complete(pick(values, part.positions));
      } else {
        part.fetch.values().completeExceptionally(failure);
      }
    }
  }

  void add(Fetch fetch) {
    List<Integer> at = new ArrayList<>(fetch.keys().size());
    for (Object key : fetch.keys()) {
      Integer next = positions.size();
      Integer known = positions.putIfAbsent(key, next);
      if (known == null) {
        request.add(key);
      }
      at.add(known == null ? next : known);
    }
    parts.add(new Part(fetch, at));
  }

  int size() {
    return parts.size();
  }

  Request request() {
    return request;
  }

  private static byte[][] pick(List<Object> values, List<Integer> at) {
    byte[][] picked = new byte[at.size()][];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = (byte[]) values.get(at.get(i));
    }
    return picked;
  }
}
