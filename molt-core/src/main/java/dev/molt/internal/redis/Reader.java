package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;

import dev.molt.internal.format.Entries;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Read;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The hit path: an entry and its tokens in one {@code MGET}, compared on the client. */
final class Reader {
  private final Router router;
  private volatile @Nullable Tracker tracker;

  Reader(Router router) {
    this.router = router;
  }

  void track(Tracker receiver) {
    tracker = receiver;
  }

  CompletableFuture<Read> read(Address address) {
    int slot = Primaries.slotOf(address.stripe());
    return router.attempt(slot, READ, (node, session) -> read(session, slot, address), why -> why);
  }

  private CompletableFuture<Read> read(Session session, int slot, Address address) {
    int tokens = address.tokens().size();
    List<String> keys = new ArrayList<>(tokens + 1);
    for (int i = 0; i < tokens; i++) {
      keys.add(address.tokenKey(i));
    }
    keys.add(address.entryKey());
    Witness witness = address.witness();
    boolean tracked = witness != null && witness.wantsTracking() && startTracking(session);
    Fetch fetch = router.fetch(keys, slot, tracked);
    // Chained before sending, so that the witness sees replies in their order.
    CompletableFuture<Read> read =
        fetch.values().thenApply(values -> tell(address, session, tracked, judge(session, values)));
    session.link.send(fetch);
    return read;
  }

  private static Read judge(Session session, byte[][] values) {
    byte[] entry = values[values.length - 1];
    if (entry == null) {
      return Read.Missing.NONE;
    }
    Trust trust = session.trust();
    long[] ids = new long[values.length - 1];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = trust.idOf(values[i]);
      if (ids[i] == 0) {
        return Read.Missing.NONE;
      }
    }
    if (Entries.isStamped(entry, ids)) {
      return new Read.Found(entry, session.clock.now());
    }
    return Entries.hasHeader(entry) ? Read.Missing.NONE : Read.Missing.GARBAGE;
  }

  private static Read tell(Address address, Session session, boolean tracked, Read read) {
    Witness witness = address.witness();
    if (witness != null && read instanceof Read.Found found) {
      witness.saw(address, found, tracked ? session.tracking.epoch(System.nanoTime()) : 0);
    } else if (witness != null) {
      witness.sawNone(address);
    }
    return read;
  }

  private boolean startTracking(Session session) {
    Tracker receiver = tracker;
    return receiver != null
        && session.tracking.start(
            receiver, key -> reread(session, receiver, key), router.timeout(Router.Purpose.WRITE));
  }

  /** A token also changes with its mark and its expiry, and then its entries are still good. */
  private void reread(Session session, Tracker receiver, String token) {
    Fetch fetch = router.fetch(List.of(token), Primaries.slotOf(token), true);
    Futures.onValue(
        fetch
            .values()
            .thenApply(values -> OptionalLong.of(session.trust().idOf(values[0])))
            .exceptionally(failure -> OptionalLong.empty()),
        id -> receiver.tokenIs(token, id));
    session.link.send(fetch);
  }
}
