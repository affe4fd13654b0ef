package dev.molt.torture.app;

import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Random calls on {@link ReactiveRows}, alone and inside a reactive transaction. */
final class ReactiveCalls {
  private final ReactiveRows rows;
  private final Witness witness;
  private final TransactionalOperator outer;
  private final SplittableRandom random;

  ReactiveCalls(BeanFactory beans, SplittableRandom random) {
    this.random = random;
    rows = beans.getBean(ReactiveRows.class);
    witness = beans.getBean(Witness.class);
    DefaultTransactionDefinition snapshot = new DefaultTransactionDefinition();
    snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    outer = TransactionalOperator.create(beans.getBean(R2dbcTransactionManager.class), snapshot);
  }

  void operate(int id) {
    switch (random.nextInt(100)) {
      case 0, 1 -> witness.write(() -> await(update(id, false), Context.empty()));
      case 2 ->
          witness.write(() -> inTransaction((status, context) -> writeAndRead(id, false, context)));
      case 3 ->
          inTransaction(
              (status, context) -> {
                status.setRollbackOnly();
                return writeAndRead(id, true, context);
              });
      case 4 -> {
        Reading reading = witness.begin(id);
        witness.end(
            reading, Reader.ANNOTATED, inTransaction((status, context) -> overtaken(id, context)));
      }
      default -> read(id);
    }
  }

  private Row writeAndRead(int id, boolean doomed, ContextView context) {
    Row row = await(update(id, doomed), context);
    witness.endOwnRead(row, await(rows.find(id), context));
    read(id);
    return row;
  }

  /** The transaction may get what its snapshot holds, but must not leave that in the cache. */
  private Row overtaken(int id, ContextView context) {
    await(rows.read(id), context);
    witness.write(() -> await(rows.updateApart(id), context));
    if (random.nextBoolean()) {
      read(id);
    }
    return await(rows.find(id), context);
  }

  private void read(int id) {
    Reading reading = witness.begin(id);
    witness.end(reading, Reader.ANNOTATED, rows.find(id).block());
  }

  private Mono<Row> update(int id, boolean doomed) {
    return random.nextBoolean() ? rows.updateAndEvict(id, doomed) : rows.updateAndPut(id, doomed);
  }

  private Row inTransaction(BiFunction<ReactiveTransaction, ContextView, Row> body) {
    return Objects.requireNonNull(
        outer
            .execute(
                status ->
                    Mono.deferContextual(
                        context ->
                            Mono.fromSupplier(() -> body.apply(status, context))
                                .subscribeOn(Schedulers.boundedElastic())))
            .blockLast());
  }

  private static Row await(Mono<Row> call, ContextView context) {
    return Objects.requireNonNull(call.contextWrite(context).block());
  }
}
