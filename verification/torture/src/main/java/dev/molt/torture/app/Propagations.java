package dev.molt.torture.app;

import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls the {@link Demarcated} methods, inside an outer transaction and outside one. */
final class Propagations {
  private record Methods(
      Propagation propagation,
      IntFunction<Row> find,
      IntFunction<Row> evict,
      IntFunction<Row> put) {}

  private final List<Methods> all;
  private final Catalog catalog;
  private final Witness witness;
  private final TransactionTemplate outer;
  private final SplittableRandom random;

  Propagations(BeanFactory beans, SplittableRandom random) {
    this.random = random;
    catalog = beans.getBean(Catalog.class);
    witness = beans.getBean(Witness.class);
    outer = new TransactionTemplate(beans.getBean(PlatformTransactionManager.class));
    Demarcated on = beans.getBean(Demarcated.class);
    all =
        List.of(
            new Methods(Propagation.REQUIRED, on::findRequired, on::evictRequired, on::putRequired),
            new Methods(Propagation.SUPPORTS, on::findSupports, on::evictSupports, on::putSupports),
            new Methods(
                Propagation.MANDATORY, on::findMandatory, on::evictMandatory, on::putMandatory),
            new Methods(
                Propagation.REQUIRES_NEW,
                on::findRequiresNew,
                on::evictRequiresNew,
                on::putRequiresNew),
            new Methods(
                Propagation.NOT_SUPPORTED,
                on::findNotSupported,
                on::evictNotSupported,
                on::putNotSupported),
            new Methods(Propagation.NEVER, on::findNever, on::evictNever, on::putNever),
            new Methods(Propagation.NESTED, on::findNested, on::evictNested, on::putNested));
  }

  /** Takes a read of the row on another thread. */
  void operate(int id, Runnable readElsewhere) {
    Methods methods = all.get(random.nextInt(all.size()));
    Propagation propagation = methods.propagation;
    IntFunction<Row> write = random.nextBoolean() ? methods.evict : methods.put;
    if (propagation == Propagation.NEVER
        || (propagation != Propagation.MANDATORY && random.nextBoolean())) {
      witness.write(() -> write.apply(id));
      read(methods, id);
    } else if (propagation == Propagation.REQUIRES_NEW
        || propagation == Propagation.NOT_SUPPORTED) {
      outer.executeWithoutResult(
          status -> {
            // The write has committed, so its invalidation counts although the outer transaction
            // goes on.
            witness.write(() -> write.apply(id));
            readElsewhere.run();
            catalog.updateAndPut(id, true);
            read(methods, id);
            status.setRollbackOnly();
          });
    } else {
      witness.write(
          () ->
              Objects.requireNonNull(
                  outer.execute(
                      status -> {
                        Row row = write.apply(id);
                        witness.endOwnRead(row, methods.find.apply(id));
                        readElsewhere.run();
                        return row;
                      })));
    }
  }

  private void read(Methods methods, int id) {
    Reading reading = witness.begin(id);
    witness.end(reading, Reader.ANNOTATED, methods.find.apply(id));
  }
}
