package dev.molt.internal.local;

import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Window;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What this instance has told Redis that it holds. A copy is served only while the record of its
 * stripe has all its names, so that whoever invalidates one of them waits (P2).
 *
 * <p>A hold has no end of its own. A writer that finds the record old or missing starts a new one
 * and changes the stripe's alarm, which ends the {@link Era} here. The next era asks for the names
 * that were used in the last, so what is no longer read stops costing a wait.
 */
final class Holds {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** About as many as a record takes. */
  private static final int MOST_WANTED = 2048;

  /** The time in which one record stands, as one connection sees it. */
  static final class Era {
    private final Window window;
    private final Set<Integer> held = new HashSet<>();
    private final Set<Integer> wanted = new HashSet<>();
    private final Set<Integer> used = new HashSet<>();
    private volatile boolean ended;
    private boolean coversAll;
    private boolean asking;

    private Era(Window window) {
      this.window = window;
    }
  }

  private final Store store;
  private final Scheduler scheduler;
  private final Map<String, Era> byAlarm = new ConcurrentHashMap<>();

  Holds(Store store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;
  }

  /** Says whether the copy's writers wait, and otherwise has that arranged. */
  boolean cover(Copy copy, Window window) {
    Era known = copy.era;
    if (known == null || known.ended) {
      known = lookUp(copy.address, window);
      copy.era = known;
    }
    return known != null;
  }

  /** Does the same for one of a copy's dependencies, whose view this window's connection tracks. */
  boolean cover(Dependency on, TokenViews.View view, Window window) {
    Era known = view.era;
    if (known == null || known.ended || !known.window.equals(window)) {
      known = lookUp(Address.of(on), window);
      view.era = known;
    }
    return known != null;
  }

  /** Takes the report of any key. */
  void changed(String key) {
    Era era = byAlarm.get(key);
    if (era != null) {
      era.ended = true;
    }
  }

  /** Returns the era if it holds all the names. */
  private @Nullable Era lookUp(Address address, Window window) {
    List<Integer> names = address.names().stream().map(Name::hash).toList();
    Era era = eraOf(address, window);
    synchronized (era) {
      if (era.coversAll || era.held.containsAll(names)) {
        if (!era.coversAll) {
          era.used.addAll(names);
        }
        return era.ended ? null : era;
      }
      if (era.wanted.size() < MOST_WANTED) {
        names.stream().filter(name -> !era.held.contains(name)).forEach(era.wanted::add);
      }
    }
    ask(era, address);
    return null;
  }

  private Era eraOf(Address address, Window window) {
    return byAlarm.compute(
        address.entry().alarm().in(address.stripe()),
        (alarm, last) -> {
          if (last != null && !last.ended && last.window.equals(window)) {
            return last;
          }
          Era next = new Era(window);
          if (last != null) {
            // It would no longer hear of its alarm.
            last.ended = true;
            synchronized (last) {
              next.wanted.addAll(last.used);
            }
          }
          return next;
        });
  }

  /** One request is under way for each stripe, and the names that come meanwhile share the next. */
  private void ask(Era era, Address address) {
    List<Integer> names;
    synchronized (era) {
      if (era.asking || era.ended || era.wanted.isEmpty()) {
        return;
      }
      era.asking = true;
      names = List.copyOf(era.wanted);
    }
    Futures.onValue(
        store.hold(address, era.window, names),
        outcome -> {
          if (outcome == Held.NOTHING) {
            scheduler.after(RETRY_NANOS, () -> note(era, List.of(), outcome));
          } else {
            note(era, names, outcome);
            ask(era, address);
          }
        });
  }

  private static void note(Era era, List<Integer> names, Held outcome) {
    synchronized (era) {
      era.asking = false;
      era.held.addAll(names);
      names.forEach(era.wanted::remove);
      if (outcome == Held.ALL) {
        era.coversAll = true;
        era.wanted.clear();
      }
    }
  }
}
