package dev.molt.internal.local;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Window;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The tokens as this instance last saw them. Copies share a view, so that a clear or a tag costs
 * the same however many there are.
 *
 * <p>A token also changes with its mark and its expiry, and then its entries are still good. So a
 * report only puts it in doubt, and while the near cache is in use it is soon read again.
 */
final class TokenViews {
  /** The reports that come within this time share a command. */
  private static final long REREAD_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  static final class View {
    private final String key;

    /** How many copies depend on it. Only the map's own steps change that. */
    private int copies;

    volatile long id;

    /** The window of the connection that will report its next change, or null while in doubt. */
    volatile @Nullable Window trackedBy;

    /** For a dependency, the era in which its writers wait. */
    volatile Holds.@Nullable Era era;

    private View(String key) {
      this.key = key;
    }

    void see(long seenId, @Nullable Window window) {
      if (seenId != id) {
        trackedBy = null;
        id = seenId;
      }
      if (window != null) {
        trackedBy = window;
      }
    }
  }

  private final Store store;
  private final Set<String> doubted = ConcurrentHashMap.newKeySet();
  private final Set<String> wanted = ConcurrentHashMap.newKeySet();
  private final AtomicLong rereadAt;

  private final Map<String, View> views = new ConcurrentHashMap<>();

  TokenViews(Store store, long nowNanos) {
    this.store = store;
    rereadAt = new AtomicLong(nowNanos);
  }

  /** Notes the ids of a new copy's tokens, and whose connection will report their changes. */
  View[] take(Address address, long[] ids, @Nullable Window window) {
    View[] seen = new View[ids.length];
    for (int i = 0; i < ids.length; i++) {
      seen[i] = take(address.tokenKey(i), ids[i]);
      seen[i].see(ids[i], window);
    }
    return seen;
  }

  /**
   * Takes the views of a new copy's dependencies. Its ids may be old, so they count only for a view
   * that is new, and not before Redis has confirmed them.
   */
  View[] take(Dependencies.Part listed) {
    View[] seen = new View[listed.ids().length];
    Arrays.setAll(seen, i -> take(listed.keys().get(i), listed.ids()[i]));
    return seen;
  }

  private View take(String tokenKey, long firstId) {
    return views.compute(
        tokenKey,
        (key, known) -> {
          View view = known == null ? new View(key) : known;
          if (view.copies++ == 0) {
            view.id = firstId;
          }
          return view;
        });
  }

  /** Has a view read with tracking soon, whatever it is thought to hold. */
  void doubt(View view) {
    wanted.add(view.key);
  }

  /** Takes back the views of a copy that has gone. */
  void release(View[] taken) {
    for (View view : taken) {
      views.computeIfPresent(view.key, (key, known) -> --known.copies == 0 ? null : known);
    }
  }

  /** Notes an id, unless no copy depends on the token. */
  void see(String key, long id, @Nullable Window window) {
    View view = views.get(key);
    if (view != null) {
      view.see(id, window);
    }
  }

  /** Takes the report of any key. */
  void changed(String key) {
    View view = views.get(key);
    if (view != null) {
      view.trackedBy = null;
      doubted.add(key);
    }
  }

  void rereadDoubted(long nowNanos) {
    long last = rereadAt.get();
    if ((doubted.isEmpty() && wanted.isEmpty())
        || nowNanos - last < REREAD_NANOS
        || !rereadAt.compareAndSet(last, nowNanos)) {
      return;
    }
    for (Iterator<String> keys = wanted.iterator(); keys.hasNext(); ) {
      String key = keys.next();
      keys.remove();
      doubted.remove(key);
      store.reread(key);
    }
    for (Iterator<String> keys = doubted.iterator(); keys.hasNext(); ) {
      String key = keys.next();
      keys.remove();
      View view = views.get(key);
      if (view != null && view.trackedBy == null && view.id != 0) {
        store.reread(key);
      }
    }
  }
}
