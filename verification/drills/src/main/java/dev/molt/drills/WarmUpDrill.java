package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Drill 4 again, for the time until the cache is useful: filled by its readers, or warmed. */
final class WarmUpDrill implements Drill {
  private static final Subject SUBJECT =
      new Subject(
          4,
          "Warm-up after an empty restart",
          "The traffic reads 2,000 products evenly, and a query takes 20 ms. The time runs from the"
              + " restart to the end of the first second in which 90% of the reads hit. The shops that warm up"
              + " have seen each product read 12 times before, and load 100 in one query.");

  private static final String TIME = "90% hits after";

  /** The hot set is a sample, so it needs a past. Lazy filling would gain nothing from one. */
  private static final int PAST_READS = 12;

  private static final long LIMIT_MILLIS = 45_000;

  @Override
  public List<Integer> numbers() {
    return List.of(4);
  }

  @Override
  public boolean appliesTo(Contender contender) {
    return contender != Contender.COMPACT;
  }

  @Override
  public List<Outcome> run(Stage stage, Results earlier) throws InterruptedException {
    int products = 2000 / stage.pace().shortening();
    stage.prepare(products, Duration.ofMillis(20));
    if (stage.contender() == Contender.WARMING) {
      IntStream.range(0, PAST_READS).forEach(round -> stage.shops().readAll(products));
    }
    try (Traffic traffic = new Traffic(stage.shops(), Popularity.even(products), stage.pace())) {
      stage.pace().pass(1);
      long restarted = EmptyRestartDrill.restart(stage, traffic);
      Figure time = Figure.of(TIME, secondsToWarm(traffic, restarted), Figure.Unit.SECONDS);
      long warm = System.currentTimeMillis();
      stage.pace().pass(1);
      Recording all = traffic.finish();
      Figure peak = Figure.count("Most queries at once on an instance", all.peakQueries());
      if (stage.contender() == Contender.WARMING) {
        time =
            earlier
                .figure(Contender.MOLT, TIME)
                .map(it -> it.value() / 2)
                .map(time::atMost)
                .orElse(time);
        peak = peak.atMost(Stage.LOAD_LIMIT);
      }
      long misses = all.between(restarted, warm).count(call -> !call.hit());
      List<Figure> figures = List.of(time, Figure.count("Misses until then", misses), peak);
      return List.of(new Outcome(SUBJECT, stage.contender(), figures, all));
    }
  }

  private static double secondsToWarm(Traffic traffic, long restarted) throws InterruptedException {
    for (long end = restarted + 1000; end <= restarted + LIMIT_MILLIS; end += 100) {
      // A window is judged late, so that its slower misses have been answered too.
      Thread.sleep(Math.max(0, end + 200 - System.currentTimeMillis()));
      Recording sofar = new Recording(restarted, end, traffic.answered(), List.of(), List.of());
      if (sofar.between(end - 1000, end).hitPercent() >= 90) {
        return (end - restarted) / 1000.0;
      }
    }
    return Double.POSITIVE_INFINITY;
  }
}
