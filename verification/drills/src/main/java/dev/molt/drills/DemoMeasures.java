package dev.molt.drills;

import static dev.molt.drills.Figure.Unit.MILLISECONDS;

import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The demo's measurements, which are the same HTTP requests on every contender. */
final class DemoMeasures {
  static final int CROWD = 128;
  static final int RACES = 20;

  private static final int CLEARS = 9;
  private static final int CACHED = 500;

  private final Shops shops;

  DemoMeasures(Shops shops) {
    this.shops = shops;
  }

  /** Clears a full cache several times, while a bystander keeps pinging the same Redis. */
  List<Figure> clear(@Nullable RedisServer redis) {
    List<Double> times = new ArrayList<>();
    double longestPing = 0;
    for (int round = 0; round < CLEARS; round++) {
      shops.readAll(CACHED);
      Supplier<Call> clear = shops.get(round)::reloadAll;
      if (redis != null) {
        redis.commands().ping();
      }
      CompletableFuture<Call> clearing = shops.inBackground(clear);
      if (redis != null) {
        longestPing = Math.max(longestPing, longestPingUntil(clearing, redis));
      }
      times.add(succeeded(clearing.join()).millis());
      if (succeeded(shops.get(round + 1L).read(1)).hit()) {
        throw new IllegalStateException("A product was still cached after a clear");
      }
    }
    double median = times.stream().sorted().toList().get(CLEARS / 2);
    Figure time = Figure.of("Time to clear " + CACHED + " products", median, MILLISECONDS);
    return redis == null
        ? List.of(time)
        : List.of(
            time, Figure.of("Longest stall for another Redis client", longestPing, MILLISECONDS));
  }

  /** Has a crowd ask for one product that is not cached, and whose query takes 200 ms. */
  Figure coldKey() {
    shops.crowd(LongStream.of(1), CROWD).forEach(DemoMeasures::succeeded);
    shops.slowQueries(Duration.ofMillis(200));
    succeeded(shops.get(0).update(1));
    shops.drainQueries();
    shops.crowd(LongStream.of(1), CROWD).forEach(DemoMeasures::succeeded);
    shops.slowQueries(Duration.ZERO);
    return Figure.count(
        "Queries when " + CROWD + " clients want one cold key", shops.drainQueries().size());
  }

  /** Changes a price just after a reader has read the old one, and then asks for it again. */
  Figure race() {
    Shop reader = shops.get(0);
    Shop writer = shops.get(1);
    succeeded(writer.reloadAll());
    int stale = 0;
    for (long product = 1; product <= RACES; product++) {
      long id = product;
      reader.ask("hold");
      CompletableFuture<Call> slowRead = shops.inBackground(() -> reader.read(id));
      reader.ask("await-held");
      succeeded(writer.update(id));
      reader.ask("release");
      succeeded(slowRead.join());
      stale += succeeded(shops.get(id).read(id)).wrong() ? 1 : 0;
    }
    return Figure.count("Stale reads after " + RACES + " racing updates", stale);
  }

  /** Changes cached products by a method whose author forgot the evict. */
  Figure forgottenEvict() {
    int stale = 0;
    for (long id = 1; id <= RACES; id++) {
      succeeded(shops.get(0).read(id));
      if (!succeeded(shops.get(0).read(id)).hit()) {
        throw new IllegalStateException("A product was not cached");
      }
      succeeded(shops.get(1).offer(id));
      stale += succeeded(shops.get(0).read(id)).wrong() ? 1 : 0;
    }
    return Figure.count("Stale reads after " + RACES + " updates with no evict", stale);
  }

  private static double longestPingUntil(CompletableFuture<?> done, RedisServer redis) {
    long longest = 0;
    do {
      long start = System.nanoTime();
      redis.commands().ping();
      longest = Math.max(longest, System.nanoTime() - start);
    } while (!done.isDone());
    return longest / 1e6;
  }

  private static Call succeeded(Call call) {
    if (call.failed()) {
      throw new IllegalStateException("A request failed: " + call);
    }
    return call;
  }
}
