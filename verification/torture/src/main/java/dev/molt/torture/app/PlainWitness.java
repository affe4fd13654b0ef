package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The witness of the plain process in a mixed fleet, whose writes promise less than Molt's. */
final class PlainWitness extends Witness {
  private final Ledger ledger;
  private final Database database;

  PlainWitness(Ledger ledger, Database database) {
    super(ledger, null);
    this.ledger = ledger;
    this.database = database;
  }

  @Override
  void end(Reading reading, Reader reader, @Nullable Row row) {
    super.end(reading, Reader.PLAIN, row);
  }

  @Override
  void write(Supplier<Row> write) {
    long depositions = ledger.signal(Signal.DEPOSITIONS);
    boolean deposed = ledger.signal(Signal.DEPOSED_PORT) != 0;
    Stage reached = Stage.PLAIN_FAILED;
    try {
      var unused = write.get();
      // Spring does not say which server has answered.
      boolean doubtful = deposed || depositions != ledger.signal(Signal.DEPOSITIONS);
      reached = doubtful ? Stage.PLAIN_DOUBTFUL : Stage.PLAIN_ACKNOWLEDGED;
      ledger.add(Count.PLAIN_WRITES, doubtful ? 0 : 1);
    } finally {
      Row row = database.takeWritten().orElse(null);
      if (row != null) {
        committed(row);
        ledger.enter(row, reached, ledger.millis());
      }
    }
  }
}
