package dev.molt.drills;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.molt.drills.Outcome.Subject;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Drill 4: Redis comes back with nothing in it. */
final class EmptyRestartDrill implements Drill {
  private static final Subject SUBJECT =
      new Subject(
          4,
          "Redis returns empty",
          "Redis is killed and is back 2 s later. As soon as both instances hit again, queries slow"
              + " to 200 ms and a crowd asks for 40 more products, six clients for each. Refills are"
              + " counted from that moment.");

  private static final int PRODUCTS = 100;

  @Override
  public List<Integer> numbers() {
    return List.of(4);
  }

  @Override
  public List<Outcome> run(Stage stage, Results earlier) throws InterruptedException {
    Shops shops = stage.shops();
    stage.prepare(PRODUCTS, Duration.ofMillis(20));
    try (Traffic traffic = new Traffic(shops, Popularity.even(PRODUCTS), stage.pace())) {
      long restarted = restart(stage, traffic);
      double secondsToHit = stage.awaitHits();
      long hitting = System.currentTimeMillis();
      shops.slowQueries(Duration.ofMillis(200));
      LongStream more = LongStream.rangeClosed(PRODUCTS + 1, PRODUCTS + 40);
      traffic.during("crowd", () -> traffic.add(shops.crowd(more, 6)));
      stage.pace().pass(4);
      Recording all = traffic.finish();

      long mostRefills =
          all.between(hitting, all.end()).calls().stream()
              .filter(Call::queried)
              .collect(groupingBy(Call::product, counting()))
              .values()
              .stream()
              .reduce(0L, Math::max);
      List<Figure> figures =
          List.of(
              Figure.count(
                      "Most queries at once on an instance, while Redis is down",
                      all.between(all.start(), restarted).peakQueries())
                  .atMost(Stage.LOAD_LIMIT),
              // These queries are slow however few run, so a limit would only cost throughput.
              Figure.count(
                  "Most queries at once on an instance, afterwards",
                  all.between(restarted, all.end()).peakQueries()),
              Figure.of("Hits again after", secondsToHit, Figure.Unit.SECONDS).atMost(5),
              Figure.count("Queries until then", all.between(restarted, hitting).queries().size()),
              Figure.count("Most refills of one product", mostRefills).exactly(1),
              Figure.count("Failed requests", all.count(Call::failed)).atMost(0));
      return List.of(new Outcome(SUBJECT, stage.contender(), figures, all));
    }
  }

  /** Kills Redis under traffic, and returns the time at which an empty one was up. */
  static long restart(Stage stage, Traffic traffic) throws InterruptedException {
    stage.pace().pass(2);
    Traffic.Action outage =
        () -> {
          stage.redis().kill();
          stage.pace().pass(2);
          stage.redis().restart();
        };
    return traffic.during("down", outage).to();
  }
}
