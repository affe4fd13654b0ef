package dev.molt.torture.app;

import dev.molt.CacheBuilder;
import dev.molt.DecoratedMolt;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spring.MoltCustomizer;
import dev.molt.spring.internal.sql.SqlWatch;
import dev.molt.torture.ledger.Ledger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Builds the starter's Molt once more from the starter's builder, with a wrapper around its store.
 * A {@code Molt} bean of the application's own would adopt no manager.
 */
final class StoreSwap implements MoltCustomizer, BeanPostProcessor, DisposableBean {
  private final Assignment assignment;
  private final SqlWatch sql;
  private @Nullable MoltBuilder builder;
  private @Nullable Molt rebuilt;

  StoreSwap(Assignment assignment, SqlWatch sql) {
    this.sql = sql;
    this.assignment = assignment;
  }

  @Override
  public void customize(String name, CacheBuilder<Object, Object> cache) {}

  @Override
  public void customize(MoltBuilder starters) {
    builder = starters.trustFailover(assignment.subject() == Subject.NO_HISTORY_CHECK);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof Molt original)) {
      return bean;
    }
    original.close();
    rebuilt = DecoratedMolt.build(Objects.requireNonNull(builder), this::wrap);
    sql.attach(rebuilt);
    return rebuilt;
  }

  private Store wrap(Store real, Scheduler scheduler) {
    Store watched =
        assignment.mode() == Mode.MIXED
            ? new WatchedStore(real, new Ledger(assignment.ledger()).arrivals())
            : real;
    return switch (assignment.subject()) {
      case MOLT -> watched;
      case NO_WINDOW -> new Windowless(watched);
      default -> new WeakenedStore(watched, scheduler, assignment.subject());
    };
  }

  /** Spring closes only the bean that it made. */
  @Override
  public void destroy() {
    if (rebuilt != null) {
      rebuilt.close();
    }
  }
}
