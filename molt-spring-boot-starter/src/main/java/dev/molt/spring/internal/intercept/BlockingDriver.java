package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Hit;
import dev.molt.spring.internal.cache.Waiting;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.util.ObjectUtils;

/** Takes the steps around a method that returns its value, all on the caller's thread. */
final class BlockingDriver {
  private BlockingDriver() {}

  static @Nullable Object drive(Advice.Run run, Invoked invoked) {
    run.call.expectJoin();
    try {
      Optional<Hit> hit = run.lookUp();
      if (hit.isEmpty()) {
        return run.hasSoftTimeout() && run.call.mayLeaveLoad()
            ? run.elsewhere(
                () -> proceed(run, invoked),
                expired -> invoked.method().returned().wrap(expired.value()))
            : proceed(run, invoked);
      }
      Object result = invoked.method().returned().wrap(hit.get().value());
      Waiting.unlessOnEventLoop(run.returned(hit.get().value(), result, true));
      return result;
    } finally {
      run.call.close();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The future is the result that the caller gets.
  private static @Nullable Object proceed(Advice.Run run, Invoked invoked) {
    Object result;
    try {
      result = run.proceed(invoked);
    } catch (ThrowableWrapper wrapper) {
      Throwable failure = wrapper.getOriginal();
      Optional<Hit> instead = run.threw(failure);
      // Spring evicts nothing after an exception, though a checked one does not roll back.
      boolean checked = !(failure instanceof RuntimeException || failure instanceof Error);
      if (checked || run.transaction.isActive() || run.call.mayHaveCommitted()) {
        Waiting.unlessOnEventLoop(run.invalidateAnyway(checked));
      }
      return invoked.method().returned().wrap(instead.orElseThrow(() -> wrapper).value());
    }
    Waiting.unlessOnEventLoop(run.returned(ObjectUtils.unwrapOptional(result), result, true));
    if (result instanceof CompletableFuture<?> work
        && invoked.method().returned().wrapper().isAssignableFrom(CompletableFuture.class)) {
      // It was declared as a plain Future, and may change the source until it completes.
      return work.whenComplete((value, failure) -> run.invalidateAnyway(false));
    }
    return result;
  }
}
