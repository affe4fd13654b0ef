package dev.molt.spring.internal.intercept;

import dev.molt.Adapters;
import dev.molt.adapter.Engine;
import dev.molt.spring.InvalidateTags;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Runs the methods that have {@link InvalidateTags}. */
final class TagInterceptor implements MethodInterceptor {
  private final Interception interception;

  TagInterceptor(Interception interception) {
    this.interception = interception;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    List<Engine> engines = interception.molts().stream().map(Adapters::engineOf).toList();
    if (engines.isEmpty()) {
      return invocation.proceed();
    }
    Invoked invoked = interception.invoked(invocation);
    return interception.drive(new TagAdvice(invoked, engines, interception.expressions), invoked);
  }
}
