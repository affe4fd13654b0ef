package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.Hit;
import dev.molt.internal.store.Futures;
import dev.molt.spring.internal.tx.Outcome;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Takes the steps around a method that returns a publisher, or a suspend function. Each subscriber
 * has a run of its own, so a retry looks in the cache again and gets a new transaction.
 */
final class ReactiveDriver {
  private final Transactions transactions;
  private final Call call;
  private final Invoked invoked;
  private final ReactiveAdapter adapter;

  ReactiveDriver(Transactions transactions, Call call, Invoked invoked) {
    this.transactions = transactions;
    this.call = call;
    this.invoked = invoked;
    adapter =
        Objects.requireNonNull(
            ReactiveAdapterRegistry.getSharedInstance()
                .getAdapter(invoked.method().returned().wrapper()));
  }

  Object drive() {
    Flux<Object> elements = Flux.deferContextual(this::subscribe);
    return adapter.fromPublisher(adapter.isMultiValue() ? elements : elements.singleOrEmpty());
  }

  private Flux<Object> subscribe(ContextView subscriber) {

    Situation situation = transactions.ofSubscriber(subscriber::getOrEmpty);
    Nesting nesting = subscriber.<Nesting>getOrEmpty(Nesting.class).orElse(Nesting.NONE);
    Call.Steps steps =
        call.start(
            new Surroundings(
                situation,
                nesting,
                () ->
                    subscriber.stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))));
    return Mono.fromFuture(steps::lookUpAsync, true)
        .flatMapMany(hit -> hit.isPresent() ? serve(steps, hit.get()) : run(steps))
        .doOnTerminate(steps::close)
        .doOnCancel(steps::close);
  }

  private Flux<Object> serve(Call.Steps steps, Hit hit) {
    return when(() -> steps.returned(hit.value(), hit.value(), Outcome.NONE, false))
        .thenMany(elementsOf(hit));
  }

  private Flux<Object> run(Call.Steps steps) {

    Supplier<Outcome> outcome = transactions.watchSubscribers();
    AtomicBoolean ended = new AtomicBoolean();
    Flux<Object> source =
        Flux.defer(() -> Flux.from(adapter.<Object>toPublisher(steps.run(invoked::proceed))))
            .onErrorMap(ThrowableWrapper.class, ThrowableWrapper::getOriginal)
            .contextWrite(context -> context.put(Nesting.class, steps.nesting()))
            .doOnTerminate(() -> ended.set(true))
            .doOnCancel(
                () -> {
                  // The subscriber may have left after the commit.
                  if (!ended.getAndSet(true)) {
                    Futures.detach(steps.invalidateAnyway());
                  }
                });

    Function<@Nullable Object, Mono<Void>> returned =
        value -> when(() -> steps.returned(value, value, outcome.get(), false));
    if (adapter.isMultiValue() && !call.needsResult()) {
      return source
          .onErrorResume(failure -> when(steps::invalidateAnyway).then(Mono.error(failure)))
          .concatWith(returned.apply(null).then(Mono.empty()));
    }
    // Elements are encoded before a subscriber has them, because it may change them.
    List<Object> seen = new ArrayList<>();
    return source
        .doOnNext(seen::add)
        .then(
            Mono.fromSupplier(
                () -> returned.apply(valueOf(seen)).thenMany(Flux.fromIterable(seen))))
        .onErrorResume(failure -> Mono.just(failed(steps, failure, seen)))
        .flatMapMany(elements -> elements);
  }

  private Flux<Object> failed(Call.Steps steps, Throwable failure, List<Object> seen) {
    Flux<Object> partial = adapter.isMultiValue() ? Flux.fromIterable(seen) : Flux.empty();
    Flux<Object> answer =
        steps
            .failed(failure)
            .map(this::elementsOf)
            .orElseGet(() -> partial.concatWith(Mono.error(failure)));
    return Mono.fromFuture(steps.invalidateAnyway(), true).thenMany(answer);
  }

  private @Nullable Object valueOf(List<Object> elements) {
    if (adapter.isMultiValue()) {
      return elements;
    }
    return elements.isEmpty() ? null : elements.get(0);
  }

  private Flux<Object> elementsOf(Hit hit) {
    return adapter.isMultiValue() && hit.value() instanceof Iterable<?> elements
        ? Flux.fromIterable(elements)
        : Mono.justOrEmpty(hit.value()).flux();
  }

  /** A cancel must not keep an invalidation from being sent. */
  private static Mono<Void> when(Supplier<CompletableFuture<?>> step) {
    return Mono.defer(() -> Mono.fromFuture(step.get(), true).then());
  }
}
