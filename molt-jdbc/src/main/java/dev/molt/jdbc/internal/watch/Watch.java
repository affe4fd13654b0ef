package dev.molt.jdbc.internal.watch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.Adapters;
import dev.molt.adapter.Change;
import dev.molt.adapter.Engine;
import dev.molt.adapter.Facts;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.Watcher;
import dev.molt.jdbc.internal.sql.Catalogue;
import dev.molt.jdbc.internal.sql.Dialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Joins the watched connections to the Molts: loads on one side, and commits on the other. */
public final class Watch implements Watcher {
  private static final Logger log = LoggerFactory.getLogger(Watch.class);
  private static final int MOST_DATABASES = 10_000;

  public final Statistics statistics = new Statistics();
  final Strays strays = new Strays();

  /** Tenants with the same schema share one catalogue and its plans. */
  final Map<Long, Catalogue> catalogues =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().<Long, Catalogue>build().asMap();

  private final String group;
  private final AtomicBoolean hasFailed = new AtomicBoolean();

  /** A thread-local would keep a closed application alive for as long as its threads. */
  private final Cache<Thread, Caller> callers =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Cache<String, Optional<Database>> databases =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_DATABASES).build();
  private final List<Facts> molts = new CopyOnWriteArrayList<>();

  /** The writes that a Molt which is attached later has missed. */
  private volatile @Nullable Changed early = new Changed();

  private volatile Supplier<@Nullable Outbox> outbox = () -> null;
  private volatile Supplier<Transaction> transaction = Adapters::currentTransaction;

  public Watch(String group) {
    this.group = group;
  }

  public void attach(Engine engine) {
    Facts facts = engine.watch(group, this);
    molts.add(facts);
    Changed missed = early;
    if (missed != null) {
      send(missed.copy(), List.of(facts), Watch::submit);
    }
  }

  public void allAttached() {
    early = null;
  }

  public void follow(Supplier<Transaction> current, Supplier<@Nullable Outbox> chosen) {
    transaction = current;
    outbox = chosen;
  }

  public Connection wrap(Connection connection) {
    return WatchedConnection.of(connection, this);
  }

  Caller caller() {
    return callers.get(Thread.currentThread(), first -> new Caller());
  }

  /** Returns what ends the scope. */
  public Runnable beginApart() {
    Caller caller = caller();
    caller.apart++;
    return () -> caller.apart--;
  }

  public void noteUnseenRead() {
    refuseLoad("it used a second-level cache");
  }

  void refuseLoad(String why) {
    caller().readUnseen.isNow();
    LoadReads load = load();
    if (load != null) {
      load.refuse(why);
    }
  }

  /** Returns the innermost load with {@code auto-evict} on this thread. */
  @Nullable LoadReads load() {
    return Adapters.currentCall().reading() instanceof LoadReads load && equals(load.watch)
        ? load
        : null;
  }

  @Override
  public Reading beforeLoad(long viewNanos, Watcher.Session session) {
    return new LoadReads(this, caller(), viewNanos, session);
  }

  @Override
  public AfterMiss afterMiss(long viewNanos, Watcher.Session session) {
    Caller caller = caller();
    return new HandLoad(new LoadReads(this, caller, viewNanos, session), caller);
  }

  @Override
  public @Nullable Predicate<String> beforeRead() {
    Caller caller = caller();
    caller.cachedReads++;
    if (caller.apart == 0 && load() == null) {
      strays.usedCache();
    }
    return caller.uncommitted();
  }

  /** Returns null for a kind of database whose catalogue Molt cannot read. */
  @Nullable Database databaseOf(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String url = String.valueOf(about.getURL());
    Optional<Database> known = databases.getIfPresent(url);
    if (known == null) {
      String product = about.getDatabaseProductName();

      known =
          databases.get(
              url, first -> Dialect.of(product).map(dialect -> new Database(url, dialect, this)));
      if (known.isEmpty()) {
        log.error(
            "auto-evict works on PostgreSQL, MySQL, MariaDB and H2, and not on {}. Values that are loaded from it are not stored.",
            product);
      }
    }
    return known.orElse(null);
  }

  /** Takes a read that is about to run. */
  void note(Execution read) {
    Caller caller = caller();
    caller.reads.add(read);
    LoadReads load = load();
    if (load != null) {
      load.add(read);
    } else if (caller.apart == 0) {
      strays.reads.add(read);
    }
    for (Facts facts : molts) {
      var unused = read.shape.agreeWith(facts);
    }
  }

  void invalidateAll() {
    submit(molts.stream().filter(Facts::isOpen).map(Facts::invalidationOfAll).toList())
        .answered()
        .join();
  }

  /** Logs the first failure of Molt's own, without its message, which may hold a value. */
  void report(RuntimeException failure) {
    log.atLevel(hasFailed.getAndSet(true) ? Level.DEBUG : Level.ERROR)
        .log(
            "Molt could not follow a statement, and invalidates every value with auto-evict in its place: {} at {}",
            failure.getClass().getName(),
            Stream.of(failure.getStackTrace()).limit(8).toList());
  }

  /** Writes the invalidations of a transaction that is about to commit, if there is an outbox. */
  Consumer<Receipt> writeToOutbox(Changed changed) {
    Outbox chosen = outbox.get();
    return chosen == null
        ? receipt -> {}
        : chosen.write(changesOf(changed.copy(), molts), () -> false);
  }

  /** Invalidates what has been written, and waits until no instance serves it. */
  void send(Changed changed, Consumer<Receipt> taker) {
    sendBy(
        changed,
        changes -> {
          Receipt receipt = submit(changes);
          taker.accept(receipt);
          return receipt;
        });
  }

  /** Does so now and after the thread's transaction, which under JTA outlasts its connections. */
  void sendAlsoLater(Changed changed) {
    sendBy(changed, changes -> transaction.get().submitNow(changes));
  }

  /** The application's commit has happened, so nothing here may throw. */
  private void sendBy(Changed changed, Function<List<Change>, Receipt> sender) {
    try {
      Changed fixed = changed.copy();
      Changed missed = early;
      if (missed != null) {
        missed.addAll(fixed);
      }
      statistics.written(fixed.writes);
      send(fixed, molts, sender);
    } catch (RuntimeException failure) {
      report(failure);
      invalidateAllAfterCommit();
    }
  }

  private void invalidateAllAfterCommit() {
    try {
      invalidateAll();
    } catch (RuntimeException failure) {
      log.error(
          "Molt could not invalidate after a commit ({}). Clear the caches that have auto-evict.",
          failure.getClass().getName());
    }
  }

  private static void send(
      Changed changed, List<Facts> to, Function<List<Change>, Receipt> sender) {
    if (changed.isEmpty()) {
      return;
    }
    List<CompletableFuture<?>> waits = new ArrayList<>(2);
    waits.add(sender.apply(changesOf(changed, to)).answered());
    for (Shape shape : changed.shapes) {
      if (changed.writes.changesSchema()) {
        shape.database.shape().outdate();
      } else if (changed.writes.ofEverything() == null) {
        // It leaves behind the invalidations, in the same round trip.
        to.stream().filter(Facts::isOpen).forEach(facts -> waits.add(shape.confirm(facts)));
      }
    }
    waits.forEach(CompletableFuture::join);
  }

  private static List<Change> changesOf(Changed changed, List<Facts> to) {
    return to.stream()
        .filter(Facts::isOpen)
        .flatMap(facts -> changed.changesIn(facts).stream())
        .toList();
  }

  static Receipt submit(List<Change> changes) {
    return Adapters.autoCommit(null, true).submit(changes);
  }
}
