package dev.molt.jdbc.internal.watch;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Facts;
import dev.molt.jdbc.internal.sql.Catalogue;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reading of a database's catalogue. Facts mean the same only to instances that see the same
 * catalogue, so each Redis holds the fingerprint that is in force, as the id of one more fact.
 * Values depend on that id, and a writer that finds another one invalidates everything.
 */
final class Shape {
  private static final Logger log = LoggerFactory.getLogger(Shape.class);
  private static final long RETRY_MILLIS = 100;
  private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  final Database database;
  final Catalogue catalogue;
  private final long readAt;
  private final Map<Facts, Long> ids = new ConcurrentHashMap<>();
  private final Set<Facts> unconfirmed = ConcurrentHashMap.newKeySet();
  private volatile boolean outdated;
  private volatile long notBefore = System.nanoTime();

  Shape(Database database, Catalogue catalogue, long readAt) {
    this.database = database;
    this.catalogue = catalogue;
    this.readAt = readAt;
  }

  boolean isOutdated() {
    return outdated;
  }

  void outdate() {
    outdated = true;
  }

  /** Returns 0 unless this is the catalogue in force. */
  long idIn(Facts facts) {
    return outdated ? 0 : ids.getOrDefault(facts, 0L);
  }

  /** Does the same, but first asks Redis if it has not answered yet. */
  long agreeWith(Facts facts) {
    if (outdated || ids.containsKey(facts) || System.nanoTime() - notBefore < 0) {
      return idIn(facts);
    }
    OptionalLong answer = facts.propose(database.fact, catalogue.fingerprint(), readAt).join();
    if (answer.isEmpty()) {
      notBefore = System.nanoTime() + (facts.isOpen() ? PAUSE_NANOS : 0);
    } else if (answer.getAsLong() == 0) {
      outdate();
    } else if ((int) answer.getAsLong() == catalogue.fingerprint()) {
      ids.put(facts, answer.getAsLong());
    } else {
      outdate();
      database.noteDisagreement();
      Watch.submit(List.of(facts.invalidation(database.fact))).answered().join();
    }
    return idIn(facts);
  }

  /** Finds out whether a value that was just loaded will have been refused for its catalogue. */
  void check(Facts facts, long id) {
    var unused =
        facts
            .hasId(database.fact, id)
            .thenAccept(same -> same.filter(is -> !is).ifPresent(no -> outdate()));
  }

  /** Follows a commit, and invalidates everything unless this catalogue is still in force. */
  CompletableFuture<?> confirm(Facts facts) {
    return facts
        .hasId(database.fact, ids.getOrDefault(facts, 0L))
        .thenCompose(
            same -> {
              if (same.isEmpty()) {
                confirmLater(facts);
              } else if (!same.get()) {
                log.debug(
                    "The catalogue has changed, so a write invalidates every value with auto-evict.");
                outdate();
                return Watch.submit(List.of(facts.invalidationOfAll())).answered();
              }
              return completedFuture(false);
            });
  }

  private void confirmLater(Facts facts) {
    if (facts.isOpen() && unconfirmed.add(facts)) {
      CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(
              () -> {
                unconfirmed.remove(facts);
                var unused = confirm(facts);
              });
    }
  }
}
