package dev.molt.fuzz;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.engine.DefaultCacheEngine;
import dev.molt.internal.engine.DefaultEngine;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.local.LocalCaches;
import dev.molt.internal.local.Popularity;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.SystemScheduler;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.Codec;
import dev.molt.spi.Observer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real cache whose store can be made to hold any bytes under current tokens. */
final class PlantedEntries {
  static final int MAX_VALUE_SIZE = 64 << 10;

  final Codec codec;

  private final Scheduler scheduler = new SystemScheduler(getClass().getClassLoader());
  private final InProcessStore store = new InProcessStore(scheduler, 64 << 20);
  private final DefaultCacheEngine cache;
  private final CacheKey key;

  PlantedEntries(Codec codec) {
    this.codec = codec;
    try (Molt molt = Molt.builder("fuzz").build()) {
      CacheSpec spec =
          ((DefaultCacheEngine)
                  Adapters.engineOf(
                      molt.cache(
                          "fuzz", Object.class, c -> c.codec(codec).maxValueSize(MAX_VALUE_SIZE))))
              .reads()
              .cache
              .spec;
      SharedParts parts =
          new SharedParts(
              store,
              scheduler,
              spec.namespace(),
              new KeyText(Map.of()),
              null,
              Duration.ofSeconds(5),
              new Observer() {});
      cache =
          new DefaultEngine(
                  parts,
                  new LocalCaches(parts, new Popularity(0), PlantedEntries.class.getClassLoader()))
              .open(spec);
    }
    key = cache.key(1, Map.of(), List.of());
  }

  /** Stores the bytes after a valid header, and reads them as an application would. */
  Optional<Hit> read(byte[] payloads) {
    LeaseRequest request = new LeaseRequest(scheduler.newId(), 0, 3_600_000, null, true, false);
    Lease lease = (Lease) store.acquire(key.address(), request).join();
    byte[] header = Entries.write(lease.stamp(), List.of());
    byte[] entry =
        ByteBuffer.allocate(header.length + payloads.length).put(header).put(payloads).array();
    store
        .fill(
            key.address(),
            lease,
            Content.of(entry, lease.timeAt(scheduler.nanos()) + 3_600_000_000L))
        .join();
    return cache.reads().peek(key, cache.reads().cache.declared, DefaultTransaction.NONE);
  }
}
