package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Drill 7: the most wanted entries all expire in the same millisecond. */
final class ExpiryDrill implements Drill {
  private static final Subject SUBJECT =
      new Subject(
          7,
          "Hot keys expire together",
          "All of the traffic goes to 10 products, whose entries are set to expire in the same"
              + " millisecond, three times. Each time, ten more clients ask for each product. A"
              + " query takes 200 ms.");

  private static final int PRODUCTS = 10;
  private static final int ROUNDS = 3;

  @Override
  public List<Integer> numbers() {
    return List.of(7);
  }

  @Override
  public List<Outcome> run(Stage stage, Results earlier) throws InterruptedException {
    Shops shops = stage.shops();
    stage.prepare(0, Duration.ZERO);
    stage.redis().call("FLUSHALL", "SYNC");
    shops.readAll(PRODUCTS);
    shops.slowQueries(Duration.ofMillis(200));
    long expired = 0;
    Recording all;
    try (Traffic traffic = new Traffic(shops, Popularity.even(PRODUCTS), stage.pace())) {
      for (int round = 0; round < ROUNDS; round++) {
        stage.pace().pass(2);
        traffic.add(shops.readAll(PRODUCTS));
        long at = System.currentTimeMillis() + 100;
        stage.vouchers().forEach(key -> stage.redis().commands().pexpireat(key, at));
        for (String key : stage.productEntries()) {
          expired += stage.redis().commands().pexpireat(key, at) ? 1 : 0;
        }
        Thread.sleep(Math.max(0, at + 1 - System.currentTimeMillis()));
        traffic.during(
            "expired", () -> traffic.add(shops.crowd(LongStream.rangeClosed(1, PRODUCTS), 10)));
      }
      stage.pace().pass(1);
      all = traffic.finish();
    }
    List<Figure> figures =
        List.of(
            Figure.count("Entries expired", expired).exactly(ROUNDS * PRODUCTS),
            Figure.count("Queries", all.queries().size()).exactly(ROUNDS * PRODUCTS),
            Figure.count("Most queries at once on an instance", all.peakQueries()),
            Figure.count("Failed requests", all.count(Call::failed)).atMost(0));
    return List.of(new Outcome(SUBJECT, stage.contender(), figures, all));
  }
}
