package dev.molt.spring.internal.intercept;

import static java.util.Objects.requireNonNullElse;

import dev.molt.Adapters;
import java.util.concurrent.CompletionException;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/** One call of an annotated method. */
record Invoked(CachedMethod method, Object target, MethodInvocation invocation) {

  /**
   * Runs the rest of the advice and the method. It can be repeated, later and on any thread.
   *
   * @throws ThrowableWrapper around whatever they throw
   */
  @Nullable Object proceed() {
    @Nullable Object[] arguments = invocation.getArguments();
    return proceedWith(
        Returned.suspends(method.method())
            ? CoroutineCarrier.carrying(Adapters.currentCall(), arguments)
            : arguments);
  }

  @Nullable Object proceedWith(@Nullable Object[] arguments) {
    try {
      if (!(invocation instanceof ProxyMethodInvocation proxied)) {
        // A caller such as Feign makes its own invocation, with no advice behind it.
        return invocation.proceed();
      }
      // Without the clone a second run would skip the advice, such as a transaction. AspectJ
      // advice looks for the invocation on its thread.
      return ExposeInvocationInterceptor.INSTANCE.invoke(proxied.invocableClone(arguments));
    } catch (Throwable failure) {
      throw new ThrowableWrapper(failure);
    }
  }

  /** Returns what the method threw, without the wrappers that futures and suppliers need. */
  static Throwable unwrap(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException
            ? requireNonNullElse(failure.getCause(), failure)
            : failure;
    return cause instanceof ThrowableWrapper wrapper ? wrapper.getOriginal() : cause;
  }
}
