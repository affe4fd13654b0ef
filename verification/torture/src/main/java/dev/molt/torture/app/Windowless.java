package dev.molt.torture.app;

import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Window;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The real Redis store, whose near caches are handed windows that never shut. */
final class Windowless extends ForwardingStore {
  private final Map<Window, Window> forged = new ConcurrentHashMap<>();
  private final Map<Window, Window> originals = new ConcurrentHashMap<>();

  Windowless(Store real) {
    super(real);
  }

  @Override
  public CompletableFuture<Fetched> read(Address at) {
    var witness = at.witness();
    return real.read(
        new Address(
            at.stripe(),
            at.entry(),
            at.entryKey(),
            at.tokens(),
            at.plain(),
            witness == null ? null : new Forging(witness)));
  }

  @Override
  public CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    return real.hold(address, originals.getOrDefault(window, window), names);
  }

  /** Its answer would name the real window, and ordinary reads do the same work. */
  @Override
  public void reread(String tokenKey) {}

  private Window alwaysOpen(Window window) {
    return forged.computeIfAbsent(
        window,
        original -> {
          Window open = new Window(0, System.nanoTime());
          open.answered(System.nanoTime() + TimeUnit.DAYS.toNanos(1));
          originals.put(open, original);
          return open;
        });
  }

  private final class Forging implements dev.molt.internal.store.Witness {
    private final dev.molt.internal.store.Witness cache;

    Forging(dev.molt.internal.store.Witness cache) {
      this.cache = cache;
    }

    @Override
    public boolean wantsTracking(Address address) {
      return cache.wantsTracking(address);
    }

    @Override
    public void saw(Address address, Fetched.Found found, @Nullable Tracked tracked) {
      cache.saw(
          address,
          found,
          tracked == null
              ? null
              : new Tracked(alwaysOpen(tracked.entry()), alwaysOpen(tracked.plain())));
    }

    @Override
    public void sawNone(Address address) {
      cache.sawNone(address);
    }

    @Override
    public void sawOtherClient() {
      cache.sawOtherClient();
    }
  }
}
