package dev.molt.torture.soak;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toMap;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.SourceOverloadedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every kind of call. Some keys never come again, so anything kept for each key would show. */
final class Traffic {
  private static final int TENANTS = 20;
  private static final int TAGS = 50;

  /** Ten fields, as in the benchmarks. */
  record Product(
      long id,
      String sku,
      String name,
      String description,
      long cents,
      String currency,
      int stock,
      boolean listed,
      Instant changed,
      List<String> labels) {
    static Product of(long id) {
      return new Product(
          id,
          "SKU-" + id,
          "Product " + id,
          "A product that is described in about this many words.",
          id * 7 % 10_000,
          "EUR",
          (int) (id % 100),
          true,
          Instant.ofEpochSecond(id),
          List.of("new", "sale"));
    }
  }

  /** What a loader throws on purpose. */
  private static final class SourceFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  final LongAdder calls = new LongAdder();
  final LongAdder refused = new LongAdder();
  final LongAdder wrong = new LongAdder();

  private final Molt molt;
  private final int keys;
  private final MoltCache<Long, Product> plain;
  private final MoltCache<Long, Product> near;
  private final MoltCache<Long, Product> scoped;
  private final AtomicLong unusedKey;

  Traffic(Molt molt, int keys, Duration ttl) {
    this.molt = molt;
    this.keys = keys;
    unusedKey = new AtomicLong(keys);
    plain = molt.cache("plain", Product.class, c -> c.ttl(ttl));
    near =
        molt.cache(
            "near",
            Product.class,
            c -> c.ttl(ttl).nearMaxSize(5_000).refreshAfter(ttl.dividedBy(2)).loader(Product::of));
    scoped =
        molt.cache(
            "scoped",
            Product.class,
            c -> c.ttl(ttl).scopes("tenant").tags(id -> List.of("group:" + id % TAGS)));
  }

  void call(SplittableRandom random) {
    try {
      choose(random);
    } catch (RuntimeException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      if (cause instanceof SourceOverloadedException) {
        refused.increment();
      } else if (!(cause instanceof SourceFailure)) {
        wrong.increment();
        System.err.println("A call threw " + cause);
      }
    }
    calls.increment();
  }

  private void choose(SplittableRandom random) {
    long id = key(random);
    int dice = random.nextInt(10_000);
    MoltCache<Long, Product> tenant = scoped.scoped("tenant", "tenant" + id % TENANTS);
    if (dice < 6000) {
      check(id, plain.get(id, Product::of));
    } else if (dice < 7500) {
      check(id, near.get(id));
    } else if (dice < 8400) {
      check(id, tenant.get(id, Product::of));
    } else if (dice < 9000) {
      check(id, plain.getAsync(id, key -> completedFuture(Product.of(key))).join());
    } else if (dice < 9400) {
      long once = unusedKey.getAndIncrement();
      check(once, (dice % 2 == 0 ? plain : near).get(once, Product::of));
    } else if (dice < 9490) {
      plain
          .getAll(
              Stream.generate(() -> key(random)).limit(10).toList(),
              missing -> missing.stream().collect(toMap(key -> key, Product::of)))
          .forEach(this::check);
    } else if (dice < 9495) {
      plain.get(unusedKey.getAndIncrement(), Traffic::fail);
    } else if (dice < 9500) {
      plain.getAsync(id, key -> completedFuture(Product.of(key))).cancel(true);
    } else if (dice < 9800) {
      (dice % 4 == 0 ? near : plain).evict(id);
    } else if (dice < 9998) {
      plain.put(id, Product.of(id));
    } else if (dice == 9998) {
      tenant.clear();
    } else {
      molt.invalidateTag("group:" + id % TAGS);
    }
  }

  private long key(SplittableRandom random) {
    return (long) (Math.pow(random.nextDouble(), 2) * keys);
  }

  private static Product fail(long id) {
    throw new SourceFailure();
  }

  private void check(long id, @Nullable Product product) {
    if (!Objects.equals(product, Product.of(id))) {
      wrong.increment();
    }
  }
}
