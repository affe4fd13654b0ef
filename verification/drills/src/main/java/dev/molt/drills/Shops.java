package dev.molt.drills;

import dev.molt.drills.probe.ProbedShop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The instances of the shop, on a fresh database of their own. */
final class Shops implements AutoCloseable {
  /** The argument for a shop with no Redis. */
  static final String IN_PROCESS = "--spring.profiles.include=in-process";

  private final Database database;
  private final List<Shop> instances = new ArrayList<>();
  private final ExecutorService clients =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "shop-client");
            thread.setDaemon(true);
            return thread;
          });

  /** Starts the instances, which take over the database and close it with themselves. */
  Shops(int count, Contender contender, Pace pace, Database database, List<String> cacheArguments) {
    this.database = database;
    List<String> arguments = new ArrayList<>(database.shopArguments());
    arguments.addAll(List.of("--server.port=0", "--logging.level.root=WARN"));
    // A stack trace for each failed request would slow the contender that fails.
    arguments.add("--logging.level.org.apache.catalina.core=OFF");
    arguments.addAll(contender.arguments());
    arguments.addAll(contender.isMolt() ? pace.moltArguments() : List.of());
    arguments.addAll(cacheArguments);
    Prices prices = new Prices();
    try {
      for (int i = 0; i < count; i++) {
        instances.add(new Shop(ClassPath.of(contender), arguments, pace.patience(), prices));
      }
      instances.forEach(Shop::awaitStart);
      warmUp(pace);
      requireCaching(contender, cacheArguments.contains(IN_PROCESS));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns an instance; the numbers go round, as with a load balancer. */
  Shop get(long number) {
    return instances.get((int) (number % instances.size()));
  }

  List<Shop> all() {
    return List.copyOf(instances);
  }

  <T> CompletableFuture<T> inBackground(Supplier<T> client) {
    return CompletableFuture.supplyAsync(client, clients);
  }

  /** Reads products 1 to {@code count}, a few at a time, which leaves them cached. */
  List<Call> readAll(int count) {
    int lanes = 4;
    List<CompletableFuture<List<Call>>> calls = new ArrayList<>();
    for (int lane = 1; lane <= lanes; lane++) {
      LongStream products = LongStream.iterate(lane, id -> id <= count, id -> id + lanes);
      calls.add(inBackground(() -> products.mapToObj(id -> get(id).read(id)).toList()));
    }
    return calls.stream().flatMap(lane -> lane.join().stream()).toList();
  }

  /** Has a crowd ask for each of the products at the same moment, spread over the instances. */
  List<Call> crowd(LongStream products, int clientsEach) {
    long[] ids = products.toArray();
    Phaser together = new Phaser(ids.length * clientsEach);
    List<CompletableFuture<Call>> calls = new ArrayList<>();
    for (int client = 0; client < ids.length * clientsEach; client++) {
      Shop shop = get(client);
      long product = ids[client / clientsEach];
      calls.add(
          inBackground(
              () -> {
                together.arriveAndAwaitAdvance();
                return shop.read(product);
              }));
    }
    return calls.stream().map(CompletableFuture::join).toList();
  }

  /** Adds this much to every read of the database. */
  void slowQueries(Duration delay) {
    instances.forEach(shop -> shop.ask("slow " + delay.toMillis()));
  }

  /** Returns the reads of the database since the last call. */
  List<Query> drainQueries() {
    return instances.stream().flatMap(shop -> shop.drainQueries().stream()).toList();
  }

  @Override
  public void close() {
    clients.shutdownNow();
    instances.forEach(Shop::close);
    database.close();
  }

  private void requireCaching(Contender contender, boolean inProcess) {
    String layout = contender == Contender.COMPACT ? "COMPACT" : "IN_PLACE";
    String expected =
        inProcess
            ? "MoltCacheManager COMPACT"
            : "RedisCacheManager " + (contender.isMolt() ? layout : ProbedShop.NO_MOLT);
    String actual = get(0).ask("caching");
    if (!actual.equals(expected)) {
      throw new IllegalStateException(
          contender.label() + " runs on " + actual + ", not on " + expected);
    }
  }

  /** Runs every path, so that no measurement pays for loading and compiling classes. */
  private void warmUp(Pace pace) {
    int products = 1000 / (pace.shortening() * pace.shortening());
    for (Shop shop : instances) {
      // Reads come first, as in service. Molt would sweep Redis for a cache that it never filled.
      readAll(products);
      shop.reloadAll();
      readAll(products);
      LongStream.rangeClosed(1, 10).forEach(shop::update);
    }
    if (readAll(products).stream().anyMatch(Call::failed)) {
      throw new IllegalStateException("The shop fails requests before any fault");
    }
  }
}
