package dev.molt.spring.internal.tx;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The methods that are running on each thread, innermost first. */
@SuppressWarnings("ThreadLocalUsage") // Each application context has its own, so two share nothing.
final class Watches {
  private final ThreadLocal<Running> innermost = new ThreadLocal<>();

  /** {@code inTransaction} says that the method's changes will wait for a transaction around it. */
  Watch start(Intent intent, boolean inTransaction) {
    return new Running(innermost.get(), intent, inTransaction);
  }

  void noteCommit() {
    forEach(running -> running.committed = true);
  }

  void noteRollback() {
    forEach(running -> running.rolledBack = true);
  }

  /** Writes what the methods around a committing transaction are going to invalidate. */
  void writeTo(Outbox outbox) {
    forEach(running -> running.receipts.add(outbox.write(running.intent.covering())));
  }

  /** Returns what the methods around a transaction are known to invalidate after it. */
  List<Change> known() {
    List<Change> changes = new ArrayList<>(0);
    forEach(running -> changes.addAll(running.intent.known()));
    return changes;
  }

  private void forEach(Consumer<Running> action) {
    for (Running running = innermost.get(); running != null; running = running.outer) {
      action.accept(running);
    }
  }

  private final class Running implements Watch {
    final @Nullable Running outer;
    final Intent intent;
    final List<Runnable> receipts = new ArrayList<>(0);
    private final boolean inTransaction;
    boolean committed;
    boolean rolledBack;

    Running(@Nullable Running outer, Intent intent, boolean inTransaction) {
      this.outer = outer;
      this.intent = intent;
      this.inTransaction = inTransaction;
    }

    @Override
    public <T extends @Nullable Object> T around(Supplier<T> method) {
      innermost.set(this);
      try {
        return method.get();
      } finally {
        if (outer == null) {
          innermost.remove();
        } else {
          innermost.set(outer);
        }
      }
    }

    @Override
    public Outcome outcome() {
      return new Outcome(committed, rolledBack);
    }

    @Override
    public <T> CompletableFuture<T> sending(CompletableFuture<T> sent) {
      if (!receipts.isEmpty() && !inTransaction) {
        var unused = sent.thenRun(() -> receipts.forEach(Runnable::run));
      }
      return sent;
    }
  }
}
