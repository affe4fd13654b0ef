package dev.molt.torture.app;

import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.MixedClaim.Reader;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Requests on {@link Entities}, each with a persistence context of its own, as under open-in-view.
 */
final class Requests {
  private final EntityManagerFactory factory;
  private final Entities entities;
  private final Witness witness;
  private final TransactionTemplate outer;
  private final SplittableRandom random;
  private final boolean autoEvict;

  Requests(BeanFactory beans, SplittableRandom random) {
    this.random = random;
    autoEvict = beans.getBean(Assignment.class).autoEvict();
    factory = beans.getBean(EntityManagerFactory.class);
    entities = beans.getBean(Entities.class);
    witness = beans.getBean(Witness.class);
    outer = new TransactionTemplate(beans.getBean(JpaTransactionManager.class));
  }

  /** Takes a way to run an operation on another thread and wait for it. */
  void operate(int id, Consumer<Runnable> elsewhere) {
    Runnable readElsewhere = () -> elsewhere.accept(() -> request(() -> read(id, () -> {})));
    request(
        () -> {
          switch (random.nextInt(100)) {
            case 0 -> write(id);
            case 1 ->
                witness.write(
                    () -> Objects.requireNonNull(outer.execute(status -> update(id))).row());
            case 2 ->
                outer.executeWithoutResult(
                    status -> {
                      witness.write(
                          () ->
                              (autoEvict
                                      ? entities.updateApartWithoutEvict(id)
                                      : entities.updateApart(id))
                                  .row());
                      readElsewhere.run();
                    });
            case 3 ->
                read(
                    id,
                    () -> {
                      entities.read(id);
                      elsewhere.accept(() -> request(() -> write(id)));
                    });
            case 4 -> {
              elsewhere.accept(() -> request(() -> write(id)));
              // The request changes its entity and never saves it. Nobody else may see that.
              entities.read(id).doomed = true;
              find(id);
            }
            default -> read(id, () -> {});
          }
        });
  }

  private void request(Runnable handler) {
    try (EntityManager context = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(context));
      handler.run();
    } finally {
      TransactionSynchronizationManager.unbindResourceIfPossible(factory);
    }
  }

  private void read(int id, Runnable first) {
    Reading reading = witness.begin(id);
    first.run();
    witness.end(reading, Reader.ANNOTATED, find(id).row());
  }

  private Item find(int id) {
    return random.nextBoolean() ? entities.find(id) : entities.findInTransaction(id);
  }

  private void write(int id) {
    witness.write(() -> update(id).row());
  }

  private Item update(int id) {
    if (autoEvict) {
      return entities.updateWithoutEvict(id);
    }
    return random.nextBoolean() ? entities.updateAndEvict(id) : entities.updateAndPut(id);
  }
}
