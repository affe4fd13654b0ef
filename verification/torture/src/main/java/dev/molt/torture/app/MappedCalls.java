package dev.molt.torture.app;

import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls of {@link MappedRows}, some in a session that answers a repeated query without SQL. */
final class MappedCalls {

  private final MappedRows rows;
  private final Witness witness;
  private final TransactionTemplate transaction;
  private final SplittableRandom random;

  MappedCalls(BeanFactory beans, SplittableRandom random) {
    this.random = random;
    rows = beans.getBean(MappedRows.class);
    witness = beans.getBean(Witness.class);
    transaction = new TransactionTemplate(beans.getBean(PlatformTransactionManager.class));
  }

  /** Takes a way to run an operation on another thread and wait for it. */
  void operate(int id, Consumer<Runnable> elsewhere) {
    Runnable rival = () -> elsewhere.accept(() -> write(id));
    switch (random.nextInt(200)) {
      case 0, 1 -> write(id);
      case 2 -> witness.write(() -> writeAndReadBack(id, false));
      case 3 -> writeAndReadBack(id, true);
      case 4 -> {
        write(id);
        read(id, rival);
      }
      case 5 -> readFromSession(id, rival);
      default -> {}
    }
    read(id, () -> {});
  }

  private void read(int id, Runnable afterQuery) {
    Reading reading = witness.begin(id);
    witness.end(reading, Reader.ANNOTATED, rows.find(id, afterQuery));
  }

  /** The caller may get what its session remembers, but must not leave that in the cache. */
  private void readFromSession(int id, Runnable rival) {
    Reading reading = witness.begin(id);
    transaction.executeWithoutResult(
        status -> {
          rows.read(id);
          rival.run();
          witness.end(reading, Reader.ANNOTATED, rows.find(id, () -> {}));
        });
  }

  private void write(int id) {
    witness.write(() -> rows.update(id, false));
  }

  private Row writeAndReadBack(int id, boolean doomed) {
    return Objects.requireNonNull(
        transaction.execute(
            status -> {
              Row row = rows.update(id, doomed);
              witness.endOwnRead(row, rows.find(id, () -> {}));
              if (doomed) {
                status.setRollbackOnly();
              }
              return row;
            }));
  }
}
