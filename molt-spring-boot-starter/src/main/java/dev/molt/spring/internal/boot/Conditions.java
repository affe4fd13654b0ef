package dev.molt.spring.internal.boot;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The properties that switch Molt off. {@code @ConditionalOnProperty} takes any typo as "off". */
final class Conditions {
  private Conditions() {}

  static String cacheType(Environment environment) {
    return Binder.get(environment).bind("spring.cache.type", String.class).orElse("").strip();
  }

  static final class Enabled extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata on) {
      boolean enabled =
          Binder.get(context.getEnvironment()).bind("molt.enabled", Boolean.class).orElse(true);
      return new ConditionOutcome(enabled, "molt.enabled is " + enabled);
    }
  }
}
