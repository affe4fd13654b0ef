package dev.molt.internal.redis;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.RedisEndpoint.Host;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Opens the sessions of one primary: it connects, surveys a server that it does not know, and
 * probes it. It blocks.
 */
final class Opener {
  private static final int FRESH_PROBES = 3;

  private final Host host;
  private final Connector connector;
  private final RedisOptions options;
  private final Scheduler scheduler;
  private final Node.Owner owner;
  final Traffic traffic = new Traffic();

  /** The last session. Its abilities hold for as long as its history goes on. */
  private volatile @Nullable Session known;

  Opener(
      Host host, Connector connector, RedisOptions options, Scheduler scheduler, Node.Owner owner) {
    this.host = host;
    this.connector = connector;
    this.options = options;
    this.scheduler = scheduler;
    this.owner = owner;
  }

  /** Returns a session that has passed its probe within the timeout. */
  Session open(String tag, long timeoutNanos) {
    Link link = connector.toRedis(host, traffic);
    try {
      Session before = known;
      Session again = before == null ? null : reopen(link, before.abilities, tag, timeoutNanos);
      boolean sameServer =
          before != null
              && again != null
              && again.abilities.history() == Abilities.History.REPLICATION
              && again.trust().continues(before.trust());
      Session fresh =
          again != null && sameServer ? again : probed(link, survey(link, tag), tag, timeoutNanos);
      known = fresh;
      return fresh;
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** A server that is only slow fails here, before a survey's more patient trials. */
  private Session reopen(Link link, Abilities abilities, String tag, long timeoutNanos) {
    try {
      return probed(link, abilities, tag, timeoutNanos);
    } catch (CompletionException e) {
      if (!(Futures.causeOf(e) instanceof TimeoutException) && !Failure.isPassing(e)) {
        forget();
      }
      throw e;
    }
  }

  /** Has the next connection surveyed, whatever its history. */
  void forget() {
    known = null;
  }

  private Abilities survey(Link link, String tag) {
    long timeout = connector.timeouts.patient();
    try (Survey survey =
        new Survey(
            link,
            () -> connector.toRedis(host, traffic),
            options,
            timeout,
            tag,
            scheduler.newId(),
            true)) {
      return survey.run();
    } catch (CompletionException e) {
      // A cluster node that is only importing a slot runs no script yet, and is taken to be like
      // its peers.
      if (Failure.of(e).isRedirect()) {
        return owner.abilitiesOfAny().orElseThrow(() -> e);
      }
      throw e;
    }
  }

  private Session probed(Link link, Abilities abilities, String tag, long timeoutNanos) {
    Session session = new Session(link, abilities, owner.epochs(), options.namespace());
    for (int attempt = 1; ; attempt++) {
      try {
        session.probe(tag, timeoutNanos).join();
        return session;
      } catch (CompletionException e) {
        if (attempt == FRESH_PROBES || Failure.of(e) != Failure.NO_ANSWER) {
          throw e;
        }
      }
    }
  }
}
