package dev.molt.internal.warm;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.local.LocalCache;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.LeasedPut;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Saves a hot set's keys in Redis and, if a file is named, there too with their outage copies. The
 * file is one entry, whose value is a list of {@code [key]} or {@code [key, entry, good at]}, in
 * the in-place layout with the plain bytes after that.
 */
final class HotSetArchive {
  private final OpenCache cache;
  private final @Nullable LocalCache local;
  private final ReadPath shelf;
  private final CacheKey slot;
  private final @Nullable Path file;

  HotSetArchive(ReadPath owner, ReadPath shelf, @Nullable Path file) {
    this.cache = owner.cache;
    this.local = owner.local;
    this.shelf = shelf;
    this.file = file;
    slot = shelf.cache.keys.of("keys");
  }

  List<?> readShelf() {
    return listIn(shelf.peek(slot, shelf.cache.declared, DefaultTransaction.NONE));
  }

  /** Returns the file's keys, and seeds the outage copy with its entries. */
  List<Object> readFile() {
    List<Object> keys = new ArrayList<>();
    if (file == null || !Files.exists(file)) {
      return keys;
    }
    try {
      byte[] bytes = Files.readAllBytes(file);
      for (Object row : listIn(shelf.cache.payloads.readAnyAge(slot, bytes, null, Object.class))) {
        List<?> fields = (List<?>) row;
        keys.add(fields.get(0));
        if (fields.size() >= 3) {
          byte[] plain = fields.size() > 3 ? (byte[]) fields.get(3) : null;
          seed(fields.get(0), (byte[]) fields.get(1), plain, (Long) fields.get(2));
        }
      }
      if (keys.isEmpty()) {
        cache.report.warn("ignores " + file + ", which is damaged or not its hot set.");
      }
    } catch (IOException e) {
      cache.report.warn("cannot read its hot set: " + e);
    }
    return keys;
  }

  private void seed(Object user, byte[] entry, byte @Nullable [] plain, long goodAtMillis) {

    long age = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - goodAtMillis);
    CacheKey key = cache.keys.of(user);
    if (local != null && age >= 0 && key.isCacheable()) {
      local.seed(key, new LocalCache.Aged(entry, plain, age));
    }
  }

  private static List<?> listIn(Optional<Hit> hit) {
    return hit.map(Hit::value).orElse(null) instanceof List<?> list ? list : List.of();
  }

  void save(List<CacheKey> keys) {
    if (keys.isEmpty()) {
      return;
    }
    List<Object> users = new ArrayList<>(keys.stream().map(CacheKey::user).toList());
    DefaultTransaction.NONE
        .submit(LeasedPut.begin(shelf.cache, slot, shelf.cache.declared, null).of(users))
        .join();
    if (file != null) {
      List<Object> rows = new ArrayList<>(keys.stream().map(this::row).toList());
      Payload payload = shelf.cache.payloads.encode(slot, rows, shelf.cache.declared, true);
      if (payload != null) {
        write(file.toAbsolutePath(), Entries.write(new long[0], List.of(payload)));
      }
    }
  }

  private List<Object> row(CacheKey key) {
    List<Object> row = new ArrayList<>(List.of(key.user()));
    LocalCache.Aged aged = local == null ? null : local.lastGood(key).orElse(null);
    if (aged != null) {
      row.add(aged.entry());
      row.add(System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(aged.ageNanos()));
      Optional.ofNullable(aged.plain()).ifPresent(row::add);
    }
    return row;
  }

  /** A temporary file is readable by its owner alone, and the move keeps it so. */
  private void write(Path target, byte[] bytes) {
    try {
      Path folder = Files.createDirectories(target.resolveSibling("."));
      Path temporary = Files.createTempFile(folder, "molt", ".tmp");
      try {
        Files.move(Files.write(temporary, bytes), target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
    } catch (IOException e) {
      cache.report.warnOnce("cannot save its hot set in " + target + ": " + e.getClass().getName());
    }
  }
}
