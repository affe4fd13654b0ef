package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Window;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The commands of a near cache: those that record its holds, and those that renew its windows. */
final class Holding {
  private final Router router;

  Holding(Router router) {
    this.router = router;
  }

  /** Returns a name as the record of holds has it. */
  static byte[] hashOf(Name name) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(name.hash()).array();
  }

  /** Returns the wait that ends the reply of an invalidating script, in nanoseconds. */
  static long waitIn(List<Object> reply) {
    return Math.min(Request.number(reply.get(reply.size() - 1)) * 1000, Window.LONGEST_NANOS);
  }

  /** The alarm is tracked before the record is written, on the window's own connection. */
  CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    String alarm = address.entry().alarm().in(address.stripe());
    List<String> keys = List.of(address.entry().holds().in(address.stripe()), alarm);
    ByteBuffer hashes = ByteBuffer.allocate(Integer.BYTES * names.size());
    names.forEach(hashes::putInt);
    Router.Step<Held> step =
        (node, session) -> {
          if (!window.equals(session.tracking.window())) {
            return CompletableFuture.completedFuture(Held.NOTHING);
          }
          Request track = Request.of(CommandType.MGET, alarm).after(session.tracking.preface());
          return session
              .link
              .send(track, router.timeout(READ))
              .thenCombine(
                  router.witnessed(
                      session,
                      READ,
                      Script.HOLD,
                      keys,
                      reply -> {},
                      window.lengthNanos() / 1000,
                      hashes.array()),
                  (tracked, reply) -> Request.number(reply.get(1)) == 1 ? Held.ALL : Held.THESE);
        };
    return router.attempt(Primaries.slotOf(address.stripe()), READ, step, why -> Held.NOTHING);
  }

  /**
   * Reads a key that is missing. A {@code PING} would not do, because a node that has lost the slot
   * answers it too.
   */
  void renew(Address address, boolean ofPlainKey) {
    PlainKey plain = ofPlainKey ? address.plain() : null;
    Object key =
        plain == null ? address.entry().alarm().in(address.stripe()) : router.guardOf(plain);
    int slot = Primaries.slotOf(key);
    Router.Step<Boolean> step =
        (node, session) -> {
          long sentAt = System.nanoTime();
          Fetch.Values fetch =
              plain == null
                  ? router.checkedFetch(session, List.of(key), slot, false)
                  : Router.fetch(session, List.of(key), slot, false, null);
          return session
              .link
              .send(fetch)
              .thenApply(values -> router.answered(node, session, sentAt));
        };
    Futures.detach(router.attempt(slot, READ, step, why -> false));
  }
}
