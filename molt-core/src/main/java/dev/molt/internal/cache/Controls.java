package dev.molt.internal.cache;

import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Overrides;
import dev.molt.adapter.Printable;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a service's overrides to this instance's caches. It reads them once a second while calls
 * are being made, and not at all otherwise. A call after a pause takes no hit before they are read.
 */
public final class Controls implements Overrides {
  private static final Logger log = LoggerFactory.getLogger("dev.molt.Overrides");
  private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long PAUSE_NANOS = INTERVAL_NANOS * 3 / 2;

  private final OverrideBoard board;
  private final Scheduler scheduler;
  private final boolean shared;
  private final String instance =
      "%s pid %d #%x"
          .formatted(
              Objects.requireNonNullElse(System.getenv("HOSTNAME"), "local"),
              ProcessHandle.current().pid(),
              System.identityHashCode(this));
  private final List<OpenCache> caches = new ArrayList<>();

  /** Everything on the board, by id. Undone overrides and notices are among it. */
  private Map<String, CacheOverride> known = Map.of();

  private final AtomicBoolean due;
  private volatile @Nullable Long readAt;
  private volatile @Nullable CompletableFuture<?> waking;

  Controls(OverrideBoard board, Scheduler scheduler) {
    this.board = board;
    this.scheduler = scheduler;
    shared = board.store().isShared();
    due = new AtomicBoolean(shared);
  }

  synchronized void add(OpenCache cache) {
    caches.add(cache);
    apply(cache);
  }

  /** Notes a call, and returns what it must wait for before it takes a hit, if anything. */
  public @Nullable CompletableFuture<?> touch() {
    if (due.get()) {
      look();
    }
    CompletableFuture<?> pending = waking;
    return pending == null || pending.isDone() ? null : pending;
  }

  private synchronized void look() {
    if (!due.get()) {
      return;
    }
    long now = scheduler.nanos();
    Long last = readAt;
    readAt = now;
    CompletableFuture<?> read = board.read().thenAccept(this::take);
    waking = last == null || now - last > PAUSE_NANOS ? read : null;
    due.set(false);
    if (shared || !known.isEmpty()) {
      var unused = scheduler.after(INTERVAL_NANOS, () -> due.set(true));
    }
  }

  /** A board that Redis has lost is put back, so that a restart switches no cache on. */
  private synchronized void take(Optional<List<CacheOverride>> read) {
    Instant now = Instant.now();
    Map<String, CacheOverride> next = new HashMap<>(known);

    if (read.isPresent()) {
      Map<String, CacheOverride> lost = new HashMap<>(next);
      for (CacheOverride one : read.get()) {
        next.put(OverrideBoard.idOf(one), one);
        lost.remove(OverrideBoard.idOf(one));
      }
      lost.values().stream()
          .filter(CacheOverride::isInForce)
          .map(board::write)
          .forEach(Futures::detach);
    }
    next.values().removeIf(one -> !one.until().isAfter(now));
    replace(next);
  }

  private void replace(Map<String, CacheOverride> next) {
    Map<String, CacheOverride> before = known;
    if (next.equals(before)) {
      return;
    }
    known = next;
    caches.forEach(this::apply);
    before.forEach(
        (id, one) -> {
          if (!next.containsKey(id)
              && CacheOverride.SETTINGS.contains(one.setting())
              && !one.value().isEmpty()) {
            log.info(
                "Cache '{}': the override of {} has expired.",
                Printable.of(one.cache()),
                one.setting());
          }
        });
    next.forEach(
        (id, one) -> {
          if (!one.equals(before.get(id))) {
            announce(one);
          }
        });
  }

  private void apply(OpenCache cache) {
    Switches switches = Switches.of(cache.settings);
    for (CacheOverride one : known.values()) {
      if (one.isInForce() && one.cache().equals(cache.settings.name())) {
        switches = switches.with(one);
      }
    }
    cache.switchTo(switches);
  }

  private void announce(CacheOverride one) {
    String cache = Printable.of(one.cache());
    String by = Printable.of(one.by());
    if (!CacheOverride.SETTINGS.contains(one.setting())) {
      log.info(
          "{} ran 'molt {}' at {}: {}",
          by,
          Printable.of(one.setting()),
          one.since(),
          Printable.of(one.value()));
      return;
    }
    if (one.value().isEmpty()) {
      log.info("Cache '{}': {} has undone the override of {}.", cache, by, one.setting());
    } else {
      log.warn(
          "Cache '{}': {} has set {}={} until {}.",
          cache,
          by,
          one.setting(),
          Printable.of(one.value()),
          one.until());
    }
    if (hasCache(one)) {
      Futures.detach(board.confirm(one, instance));
    }
  }

  private synchronized boolean hasCache(CacheOverride one) {
    return caches.stream()
        .anyMatch(cache -> cache.settings.name().equals(one.cache()) && !cache.isStore());
  }

  @Override
  public List<CacheOverride> inForce() {
    board.read().thenAccept(this::take).join();
    synchronized (this) {
      return known.values().stream()
          .filter(CacheOverride::isInForce)
          .sorted(Comparator.comparing(OverrideBoard::idOf))
          .toList();
    }
  }

  @Override
  public void post(CacheOverride override) {
    if (shared) {
      board.post(override);
    }
    synchronized (this) {
      Map<String, CacheOverride> next = new HashMap<>(known);
      next.put(OverrideBoard.idOf(override), override);
      replace(next);
      // With no Redis, only the expiry makes it look.
      due.compareAndSet(false, !shared);
    }
  }

  @Override
  public List<String> reached(CacheOverride override) {
    return shared ? board.reached(override) : hasCache(override) ? List.of(instance) : List.of();
  }
}
