package dev.molt.spring.internal.settings;

import dev.molt.spi.SettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.NestedExceptionUtils;

/** Reports a bad setting as a short message in place of a stack trace. */
final class BadSettingAnalyzer implements FailureAnalyzer {
  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
    if (cause instanceof BadSettingException) {
      return new FailureAnalysis(
          cause.getMessage(),
          "Correct this, or set molt.enabled=false to start without Molt.",
          cause);
    }
    if (cause instanceof SettingException rejected) {
      // Whether this combination works depended on the application's code.
      return new FailureAnalysis(
          rejected.getMessage(),
          "Check molt.caches.<name>.%1$s, molt.defaults.%1$s, and the annotations and customizers of the cache."
              .formatted(rejected.setting()),
          cause);
    }
    return null;
  }
}
