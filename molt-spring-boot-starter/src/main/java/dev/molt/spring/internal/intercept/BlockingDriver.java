package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Hit;
import dev.molt.internal.store.Futures;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Outcome;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transactions;
import dev.molt.spring.internal.tx.Watch;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.util.ObjectUtils;

/** Takes the steps around a method that returns its value, all on the caller's thread. */
final class BlockingDriver {
  private final Transactions transactions;

  BlockingDriver(Transactions transactions) {
    this.transactions = transactions;
  }

  @Nullable Object drive(Call call, Invoked invoked) {
    Situation situation = transactions.onThisThread();
    Call.Steps steps = call.start(Surroundings.onThread(situation));
    try {
      Optional<Hit> hit = steps.lookUp();
      if (hit.isEmpty()) {
        return run(steps, invoked, situation);
      }
      Object result = invoked.method().returned().wrap(hit.get().value());
      Waiting.unlessOnEventLoop(steps.returned(hit.get().value(), result, Outcome.NONE, true));
      return result;
    } finally {
      steps.close();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The future is the result that the caller gets.
  private @Nullable Object run(Call.Steps steps, Invoked invoked, Situation situation) {
    Watch watch = transactions.watchThisThread(steps);
    Object result;
    try {
      result = watch.around(() -> steps.run(invoked::proceed));
    } catch (ThrowableWrapper wrapper) {
      Throwable failure = wrapper.getOriginal();
      Optional<Hit> instead = steps.failed(failure);
      // Spring evicts nothing after an exception, though a checked one does not roll back.
      boolean checked = !(failure instanceof RuntimeException || failure instanceof Error);
      if (checked || situation.transaction() != null || watch.outcome().committed()) {
        Waiting.unlessOnEventLoop(steps.invalidateAnyway());
      }
      return invoked.method().returned().wrap(instead.orElseThrow(() -> wrapper).value());
    }
    Waiting.unlessOnEventLoop(
        watch.sending(
            steps.returned(ObjectUtils.unwrapOptional(result), result, watch.outcome(), true)));
    if (result instanceof CompletableFuture<?> work
        && invoked.method().returned().wrapper().isAssignableFrom(CompletableFuture.class)) {
      // It was declared as a plain Future, and may change the source until it completes.
      return work.whenComplete((value, failure) -> Futures.detach(steps.invalidateAnyway()));
    }
    return result;
  }
}
