package dev.molt.drills;

import static dev.molt.drills.Figure.Unit.MILLISECONDS;
import static dev.molt.drills.Figure.Unit.SECONDS;

import dev.molt.drills.Outcome.Subject;
import dev.molt.drills.Recording.Period;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Drills 1 and 2, which judge the same four outages: does any request fail, and at what cost? */
final class OutageDrill implements Drill {
  private static final Subject SURVIVAL =
      new Subject(
          1,
          "Redis refused, frozen, black-holed or slow",
          "Each fault lasts 5 s. The traffic reads 500 products and changes about five prices a"
              + " second. Connections that were black-holed stay silent until the drill resets them, which it does if a cache has not hit"
              + " again after 10 s.");
  private static final Subject SPEED =
      new Subject(
          2,
          "Fallback speed",
          "The outages of drill 1. The time that the cache adds is measured inside the shop: the"
              + " cached call less its query. The breaker is taken as open 2 s into a fault.");

  private static final int PRODUCTS = 500;

  /** One read timeout of 100 ms, with room for a late thread but not for a second timeout. */
  private static final double ONE_TIMEOUT_MILLIS = 150;

  @Override
  public List<Integer> numbers() {
    return List.of(1, 2);
  }

  @Override
  public List<Outcome> run(Stage stage, Results earlier) throws InterruptedException {
    stage.prepare(PRODUCTS, Duration.ZERO);
    Map<Fault, Period> faults = new EnumMap<>(Fault.class);
    List<Figure> recoveries = new ArrayList<>();
    Recording all;
    try (Traffic traffic =
        new Traffic(stage.shops(), Popularity.even(PRODUCTS), stage.pace()).withUpdates()) {
      stage.pace().pass(2);
      for (Fault fault : Fault.values()) {
        faults.put(fault, fault.strike(stage, traffic, 5));
        double seconds = stage.awaitHits();
        recoveries.add(Figure.of("Hits again after: " + fault.label(), seconds, SECONDS));
        if (Double.isInfinite(seconds)) {
          traffic.during("reset", stage::reconnect);
        }
        stage.pace().pass(2);
      }
      all = traffic.finish();
    }
    List<Figure> survival = new ArrayList<>();
    survival.add(Figure.count("Requests", all.calls().size()));
    survival.add(Figure.count("Failed requests", all.count(Call::failed)).atMost(0));
    survival.add(Figure.count("Old prices served", all.count(Call::wrong)).atMost(0));
    survival.addAll(recoveries);
    return List.of(
        new Outcome(SURVIVAL, stage.contender(), survival, all),
        new Outcome(SPEED, stage.contender(), speed(all, faults, stage.pace()), all));
  }

  private static List<Figure> speed(Recording all, Map<Fault, Period> faults, Pace pace) {
    Recording reads = all.only(Call::read);
    List<Figure> figures = new ArrayList<>();
    figures.add(added("Most added to a read", reads, 100).atMost(ONE_TIMEOUT_MILLIS));
    faults.forEach(
        (fault, period) -> {
          Recording open = reads.between(period.from() + pace.phase(2).toMillis(), period.to());
          Figure median = added("Added to a read, median: " + fault.label(), open, 50);
          // A slow Redis still answers, so nothing says that the breaker must open.
          figures.add(fault == Fault.SLOW ? median : median.atMost(1));
          figures.add(added("Added to a read, p99: " + fault.label(), open, 99));
        });
    figures.add(added("Slowest update (write timeout: 1 s)", all.only(call -> !call.read()), 100));
    return figures;
  }

  private static Figure added(String name, Recording calls, double percentile) {
    return Figure.of(name, calls.percentile(percentile, Call::cacheMillis), MILLISECONDS);
  }
}
