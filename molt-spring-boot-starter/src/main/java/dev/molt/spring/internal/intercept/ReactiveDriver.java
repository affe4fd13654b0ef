package dev.molt.spring.internal.intercept;

import static java.util.Objects.requireNonNull;

import dev.molt.Adapters;
import dev.molt.adapter.Hit;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.spring.internal.tx.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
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
  private final Advice advice;
  private final Invoked invoked;
  private final ReactiveAdapter adapter;
  private final SourceCall assembledIn = Adapters.currentCall();

  ReactiveDriver(Transactions transactions, Advice advice, Invoked invoked) {
    this.transactions = transactions;
    this.advice = advice;
    this.invoked = invoked;
    Class<?> wrapper = invoked.method().returned().wrapper();
    adapter = requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(wrapper));
  }

  Object drive() {
    Flux<Object> elements = Flux.deferContextual(this::subscribe);
    return adapter.fromPublisher(adapter.isMultiValue() ? elements : elements.singleOrEmpty());
  }

  private Flux<Object> subscribe(ContextView subscriber) {

    SourceCall around =
        assembledIn.isBypassing()
            ? assembledIn
            : subscriber.<SourceCall>getOrEmpty(SourceCall.class).orElse(assembledIn);
    Supplier<Map<Object, Object>> entries =
        () -> subscriber.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    Transaction transaction =
        transactions.of(invoked.invocation(), transactions.ofSubscriber(subscriber::getOrEmpty));
    Advice.Run run = advice.start(transaction, around, entries);
    return Carrying.signalledIn(
        around,
        Mono.fromFuture(run::lookUpAsync, true)
            .flatMapMany(
                hit ->
                    hit.isPresent()
                        ? serve(run, hit.get())
                        : run.hasSoftTimeout() ? withinSoftTimeout(run) : proceed(run))
            .doOnTerminate(run.call::close)
            .doOnCancel(run.call::close));
  }

  private Flux<Object> serve(Advice.Run run, Hit hit) {
    return when(() -> run.returned(hit.value(), hit.value(), false)).thenMany(elementsOf(hit));
  }

  /** The load has a subscription of its own, so that it goes on when its caller has left. */
  private Flux<Object> withinSoftTimeout(Advice.Run run) {
    return Flux.deferContextual(
        subscriber -> {
          CompletableFuture<Flux<Object>> work =
              proceed(run)
                  .collectList()
                  .map(Flux::fromIterable)
                  .contextWrite(subscriber)
                  .toFuture();
          return Mono.fromFuture(run.call.withinSoftTimeout(work, this::elementsOf), true)
              .flatMapMany(elements -> elements);
        });
  }

  private Flux<Object> proceed(Advice.Run run) {

    Consumer<SourceCall> outcomes = transactions.watchSubscribers(run.transaction);
    if (transactions.ahead(invoked.invocation()).readsUncommitted()) {
      run.call.distrust();
    }
    AtomicBoolean ended = new AtomicBoolean();
    Flux<Object> source =
        Flux.defer(() -> Carrying.subscribedIn(run.call, adapter.toPublisher(run.proceed(invoked))))
            .onErrorMap(ThrowableWrapper.class, ThrowableWrapper::getOriginal)
            .contextWrite(context -> context.put(SourceCall.class, run.call))
            .doOnError(failure -> outcomes.accept(run.call))
            .doOnTerminate(() -> ended.set(true))
            .doOnCancel(
                () -> {
                  // The subscriber may have left after the commit.
                  if (!ended.getAndSet(true)) {
                    outcomes.accept(run.call);
                    var unused = run.invalidateAnyway(false);
                  }
                });

    Function<@Nullable Object, Mono<Void>> returned =
        value ->
            Mono.fromRunnable(() -> outcomes.accept(run.call))
                .then(when(() -> run.returned(value, value, false)));
    if (adapter.isMultiValue() && !advice.needsResult()) {
      return source
          .onErrorResume(
              failure -> when(() -> run.invalidateAnyway(false)).then(Mono.error(failure)))
          .concatWith(returned.apply(null).then(Mono.empty()));
    }
    // Elements are encoded before a subscriber has them, because it may change them.
    List<Object> seen = new ArrayList<>();
    return source
        .doOnNext(seen::add)
        .then(
            Mono.fromSupplier(
                () -> returned.apply(valueOf(seen)).thenMany(Flux.fromIterable(seen))))
        .onErrorResume(failure -> Mono.just(failed(run, failure, seen)))
        .flatMapMany(elements -> elements);
  }

  private Flux<Object> failed(Advice.Run run, Throwable failure, List<Object> seen) {
    Flux<Object> partial = adapter.isMultiValue() ? Flux.fromIterable(seen) : Flux.empty();
    Optional<Flux<Object>> instead = run.threw(failure).map(this::elementsOf);
    Flux<Object> answer = instead.orElseGet(() -> partial.concatWith(Mono.error(failure)));
    return Mono.fromFuture(run.invalidateAnyway(false), true).thenMany(answer);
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
