package dev.molt.spring.internal.actuator;

import dev.molt.Molt;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds the Molt bean without creating it, since monitoring alone must not connect to Redis. */
public final class MoltInUse {
  private MoltInUse() {}

  /** Returns nothing if no bean has asked for Molt. */
  public static Optional<Molt> in(ConfigurableListableBeanFactory beans) {
    return Stream.of(beans.getBeanNamesForType(Molt.class, false, false))
        .filter(beans::containsSingleton)
        .findFirst()
        .map(name -> beans.getBean(name, Molt.class));
  }
}
