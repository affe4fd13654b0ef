package dev.molt.spring.internal.intercept;

import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Brings {@link IgnoredAnnotations} to a plain Spring test, whose context Boot does not start. */
public record IgnoredInTests() implements ContextCustomizerFactory, ContextCustomizer {
  @Override
  public ContextCustomizer createContextCustomizer(
      Class<?> test, List<ContextConfigurationAttributes> attributes) {
    return this;
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    new IgnoredAnnotations().initialize(context);
  }
}
