package dev.molt;

import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.SystemScheduler;
import java.util.function.BiFunction;

/** Reaches the builder's seam for tests, which only its own package can. */
public final class DecoratedMolt {
  private DecoratedMolt() {}

  /** Builds a Molt whose real store is wrapped in a double. */
  public static Molt build(MoltBuilder builder, BiFunction<Store, Scheduler, Store> decorator) {
    return builder.build(
        new SystemScheduler(DecoratedMolt.class.getClassLoader()),
        scheduler -> decorator.apply(builder.openStore(scheduler), scheduler));
  }
}
