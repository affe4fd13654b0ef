package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.time.Duration;
import java.util.List;

/** Drill 6: entries in a format that only a later release could read. */
final class UnknownVersionDrill implements Drill {
  private static final Subject SUBJECT =
      new Subject(
          6,
          "Unknown serialization version planted",
          "The format version of 100 cached products is overwritten: Molt's own, or that of JDK"
              + " serialization. The traffic reads them for 3 s, then each is read twice more.");

  private static final int PRODUCTS = 100;

  @Override
  public List<Integer> numbers() {
    return List.of(6);
  }

  @Override
  public List<Outcome> run(Stage stage, Results earlier) throws InterruptedException {
    Shops shops = stage.shops();
    stage.prepare(0, Duration.ZERO);
    stage.redis().call("FLUSHALL", "SYNC");
    shops.readAll(PRODUCTS);
    shops.readAll(PRODUCTS);
    boolean molt = stage.contender().isMolt();
    List<String> entries = molt ? stage.vouchers() : stage.productEntries();
    long countedBefore = unreadable(shops);
    try (Traffic traffic = new Traffic(shops, Popularity.even(PRODUCTS), stage.pace())) {
      stage.pace().pass(2);
      // JDK serialization has its version after two magic bytes.
      int offset = molt ? 0 : 2;
      traffic.during(
          "planted",
          () -> entries.forEach(key -> stage.redis().commands().setrange(key, offset, "~")));
      stage.pace().pass(3);
      Recording all = traffic.finish();
      long failed = all.count(Call::failed);
      failed += shops.readAll(PRODUCTS).stream().filter(Call::failed).count();
      long queries = all.queries().size() + (long) shops.drainQueries().size();
      long healed = shops.readAll(PRODUCTS).stream().filter(Call::hit).count();
      List<Figure> figures =
          List.of(
              Figure.count("Entries planted", entries.size()).exactly(PRODUCTS),
              Figure.count("Failed requests", failed).atMost(0),
              Figure.count("Counted as unreadable", unreadable(shops) - countedBefore)
                  .atLeast(PRODUCTS),
              Figure.count("Queries", queries).exactly(PRODUCTS),
              Figure.count("Entries that hit again", healed).exactly(PRODUCTS));
      return List.of(new Outcome(SUBJECT, stage.contender(), figures, all));
    }
  }

  private static long unreadable(Shops shops) {
    return shops.all().stream().mapToLong(shop -> Long.parseLong(shop.ask("unreadable"))).sum();
  }
}
