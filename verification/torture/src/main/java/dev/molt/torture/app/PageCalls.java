package dev.molt.torture.app;

import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import dev.molt.torture.ledger.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;

/** Reads the pages, sections and cards that show a row, and has every row on them judged. */
final class PageCalls {
  /** The tables whose rows stand beside each other on a page. */
  private static final List<Table> NEIGHBOURS =
      List.of(Table.PLAIN, Table.TAGGED, Table.SCOPED, Table.VARIED, Table.NEAR, Table.CLEARED);

  private final Pages pages;
  private final Calls calls;
  private final Database database;
  private final Witness witness;
  private final Ledger ledger;
  private final SplittableRandom random;

  PageCalls(BeanFactory beans, Calls calls, SplittableRandom random) {
    this.calls = calls;
    this.random = random;
    pages = beans.getBean(Pages.class);
    database = beans.getBean(Database.class);
    witness = beans.getBean(Witness.class);
    ledger = beans.getBean(Ledger.class);
  }

  /** Runs the read as {@code around} says, as in a transaction. */
  void read(int id, Function<Supplier<List<Row>>, List<Row>> around) {
    List<Reading> readings =
        Stream.of(id, beside(id, 1), beside(id, 2), beside(beside(id, 2), 1))
            .map(witness::begin)
            .toList();
    boolean whole = random.nextInt(8) > 0;
    AtomicBoolean built = new AtomicBoolean();
    List<Row> rows = around.apply(() -> whole ? page(id, built) : section(id));
    for (int i = 0; i < (whole ? 4 : 2); i++) {
      witness.end(readings.get(i), Reader.PAGE, rows.get(i));
    }
    if (whole) {
      ledger.add(Count.PAGES, 1);
      ledger.add(Count.PAGE_HITS, built.get() ? 0 : 1);
    }
  }

  /** Returns the row as its page shows it. */
  Row find(int id) {
    return page(id, new AtomicBoolean()).get(0);
  }

  private static int beside(int id, int steps) {
    int table = (NEIGHBOURS.indexOf(Table.of(id)) + steps) % NEIGHBOURS.size();
    return NEIGHBOURS.get(table).id(id % Table.ROWS_EACH);
  }

  private List<Row> page(int id, AtomicBoolean built) {
    Supplier<List<Row>> sections =
        () -> {
          built.set(true);
          return Stream.of(id, beside(id, 2))
              .flatMap(one -> section(one).stream())
              .collect(Collectors.toCollection(ArrayList::new));
        };
    return random.nextInt(8) == 0 && calls.mayChangeThreads()
        ? Calls.join(pages.pageMono(id, sections).toFuture())
        : pages.page(id, sections);
  }

  private List<Row> section(int id) {
    Supplier<List<Row>> cards = () -> new ArrayList<>(List.of(card(id), card(beside(id, 1))));
    return random.nextInt(8) == 0
        ? Calls.join(pages.sectionFuture(id, cards))
        : pages.section(id, cards);
  }

  private Row card(int id) {
    return Table.of(id) == Table.TAGGED && random.nextBoolean()
        ? pages.taggedCard(id, () -> database.find(id))
        : pages.card(id, () -> calls.find(id));
  }
}
