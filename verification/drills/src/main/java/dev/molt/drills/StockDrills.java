package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Drills 8 and 9, on the stock application. The contenders take turns at each case, so that both
 * meet the machine in the same state. The first is the peer.
 */
final class StockDrills {
  static final List<Integer> NUMBERS = List.of(8, 9);

  private static final int KEYS = 2_000;
  private static final int DATABASE_CLIENTS = 64;
  private static final int REMOTE_CLIENTS = 200;
  private static final int WINDOW_MILLIS = 250;

  private static final String HARM =
      "Clients ask for 2,000 keys as fast as they are answered. 64 read the database, whose queries take 5 ms, and half of their requests query before the cached call. 200 read a service that takes 500 ms. The figures count the calls that ended within the case's time.";
  private static final String STRAIN =
      "64 clients ask for 2,000 keys as fast as they are answered. The database works on two queries at once, 5 ms each, and the pool has 10 connections. The time runs to the end of the first quarter second with 90% hits.";

  /** One case on one contender. */
  private interface Case {
    Recording run(Stock stock) throws InterruptedException;
  }

  /** What happens to the application while its clients call. */
  private interface Event {
    void on(Stock stock) throws InterruptedException;
  }

  private final Pace pace;
  private final List<Stock> stocks = new ArrayList<>();
  private final Map<Stock, List<Figure>> figures = new HashMap<>();
  private final Map<Stock, Recording> charted = new HashMap<>();

  private StockDrills(Pace pace) {
    this.pace = pace;
  }

  static List<Outcome> run(List<Contender> contenders, Collection<Integer> numbers, Pace pace)
      throws IOException, SQLException, InterruptedException {
    StockDrills drills = new StockDrills(pace);
    List<Outcome> outcomes = new ArrayList<>();
    try (Database database = Database.start();
        Remote remote = new Remote()) {
      for (Contender contender : contenders) {
        Stock stock = new Stock(contender, database, remote);
        drills.stocks.add(stock);
        // Tomcat and Hibernate load their classes here. The caches stay cold.
        stock.serve(DATABASE_CLIENTS, random -> "/uncached", () -> pace.pass(4));
      }
      if (numbers.contains(8)) {
        drills.harm();
        outcomes.addAll(drills.outcomes(new Subject(8, "No harm to a stock application", HARM)));
      }
      if (numbers.contains(9)) {
        drills.strain("a clear", stock -> stock.ask("/clear"));
        drills.strain(
            "an empty restart",
            stock -> {
              stock.redis.kill();
              stock.redis.restart();
            });
        outcomes.addAll(
            drills.outcomes(new Subject(9, "A database that slows under load", STRAIN)));
      }
    } finally {
      drills.stocks.forEach(Stock::close);
    }
    return outcomes;
  }

  private List<Outcome> outcomes(Subject subject) {
    return stocks.stream()
        .map(
            stock ->
                new Outcome(
                    subject,
                    stock.contender,
                    Objects.requireNonNull(figures.remove(stock)),
                    Objects.requireNonNull(charted.get(stock))))
        .toList();
  }

  private void add(Stock stock, Figure figure) {
    figures.computeIfAbsent(stock, first -> new ArrayList<>()).add(figure);
  }

  private void harm() throws InterruptedException {
    for (boolean remote : List.of(false, true)) {
      String source = remote ? "Service, " : "Database, ";
      compare(source + "cold start", calls(remote, KEYS, stock -> pace.pass(5)));
      compare(source + "a 500 ms stall", calls(remote, KEYS / 10, this::stall));
      compare(source + "a clear", calls(remote, KEYS, stock -> repeat(stock, "/clear", 1, 5000)));
      compare(
          source + "a clear every 5 s",
          calls(remote, KEYS, stock -> repeat(stock, "/clear", 3, 5000)));
      compare(
          source + "a cold hot key", calls(remote, 1, stock -> repeat(stock, "/evict/1", 5, 1000)));
    }
    String slow = "/remote/0?millis=" + pace.phase(12).toMillis();
    compare(
        "Service, a 12 s load",
        stock -> stock.serve(REMOTE_CLIENTS, random -> slow, () -> pace.pass(17)));
  }

  private static Case calls(boolean remote, int keys, Event event) {
    Function<Random, String> paths =
        random ->
            remote
                ? "/remote/%d?millis=500".formatted(1 + random.nextInt(keys))
                : "/rows/%d?first=%b".formatted(1 + random.nextInt(keys), random.nextBoolean());
    return stock ->
        stock.serve(remote ? REMOTE_CLIENTS : DATABASE_CLIENTS, paths, () -> event.on(stock));
  }

  private void repeat(Stock stock, String path, int times, int millis) throws InterruptedException {
    long start = System.currentTimeMillis();
    for (long round = 1; round <= times; round++) {
      stock.ask(path);
      Thread.sleep(
          Math.max(0, start + round * millis / pace.shortening() - System.currentTimeMillis()));
    }
  }

  private void stall(Stock stock) throws InterruptedException {
    pace.pass(2);
    stock.redis.freeze();
    Thread.sleep(500);
    stock.redis.thaw();
    pace.pass(3);
  }

  private void compare(String name, Case each) throws InterruptedException {
    double peer = 0;
    for (Stock stock : stocks) {
      Recording all = each.run(stock);
      double rate =
          all.count(call -> !call.failed() && call.sentAt() + call.millis() <= all.end())
              * 1000.0
              / (all.end() - all.start());
      Figure calls = Figure.of(name + ": calls a second", rate, Figure.Unit.RATE);
      add(stock, peer > 0 ? calls.atLeast(0.9 * peer) : calls);
      add(stock, Figure.count(name + ": failed", all.count(Call::failed)).atMost(0));
      peer = stock.equals(stocks.get(0)) ? rate : peer;
      if (name.equals("Database, a clear every 5 s")) {
        charted.put(stock, all);
      }
    }
  }

  private void strain(String name, Event emptying) throws InterruptedException {
    double peer = 0;
    Function<Random, String> paths =
        random -> "/rows/%d?first=false".formatted(1 + random.nextInt(KEYS));
    for (Stock stock : stocks) {
      stock.ask("/cores/2");
      stock.ask("/clear");
      // A quiet time in service, in which the cache fills one key after another.
      AtomicInteger next = new AtomicInteger();
      stock.serve(
          1,
          random -> "/rows/%d?first=false".formatted(1 + next.getAndIncrement() % KEYS),
          () -> pace.pass(15));
      emptying.on(stock);
      Recording all = stock.serve(DATABASE_CLIENTS, paths, () -> pace.pass(9));
      Figure time =
          Figure.of("After " + name + ": 90% hits after", secondsToHit(all), Figure.Unit.SECONDS);
      add(stock, peer > 0 ? time.atMost(peer) : time);
      add(
          stock,
          Figure.count(
                  "After " + name + ": queries with the pool exhausted",
                  all.queries().stream().filter(Query::poolExhausted).count())
              .atMost(0));
      add(stock, Figure.count("After " + name + ": failed", all.count(Call::failed)).atMost(0));
      peer = stock.equals(stocks.get(0)) ? time.value() : peer;
      charted.put(stock, all);
    }
  }

  private static double secondsToHit(Recording all) {
    for (long end = all.start() + WINDOW_MILLIS; end <= all.end(); end += WINDOW_MILLIS) {
      if (all.between(end - WINDOW_MILLIS, end).hitPercent() >= 90) {
        return (end - all.start()) / 1000.0;
      }
    }
    return Double.POSITIVE_INFINITY;
  }
}
