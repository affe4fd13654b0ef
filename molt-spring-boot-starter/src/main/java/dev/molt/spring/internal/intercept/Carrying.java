package dev.molt.spring.internal.intercept;

import dev.molt.CurrentLoad;
import dev.molt.adapter.SourceCall;
import java.util.UUID;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Keeps a publisher's load current on the threads that work for it, so that a blocking cached call
 * among its operators counts as nested (P10). Annotated publishers find it in the Reactor context.
 */
final class Carrying {
  private Carrying() {}

  /** Has Reactor's schedulers carry the load that submits a task, and returns what ends that. */
  static Runnable hookSchedulers() {
    String hook = "molt-" + UUID.randomUUID();
    Schedulers.onScheduleHook(hook, CurrentLoad::carry);
    return () -> Schedulers.resetOnScheduleHook(hook);
  }

  static Flux<Object> subscribedIn(SourceCall call, Publisher<Object> source) {
    Flux<Object> hidden = Flux.from(source).hide();
    return Flux.from(subscriber -> call.carry(() -> hidden.subscribe(subscriber)).run());
  }

  /** The operators that follow a nested publisher belong to the call around it. */
  static Flux<Object> signalledIn(SourceCall call, Flux<Object> source) {
    return source
        .hide()
        .transform(Operators.<Object, Object>lift((scannable, next) -> new Signals(call, next)));
  }

  private record Signals(SourceCall call, CoreSubscriber<Object> next)
      implements CoreSubscriber<Object> {
    @Override
    public Context currentContext() {
      return next.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      next.onSubscribe(subscription);
    }

    @Override
    public void onNext(Object element) {
      call.carry(() -> next.onNext(element)).run();
    }

    @Override
    public void onError(Throwable failure) {
      call.carry(() -> next.onError(failure)).run();
    }

    @Override
    public void onComplete() {
      call.carry(next::onComplete).run();
    }
  }
}
