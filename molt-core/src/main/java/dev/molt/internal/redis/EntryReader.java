package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;
import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Witness;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hit path: an entry, its tokens and its plain key in one {@code MGET}, compared on the client.
 * Where keys lie apart, the plain key has an {@code MGET} of its own, which is sent at the same
 * time.
 */
final class EntryReader {
  /**
   * One reply.
   *
   * @param window that of the connection which reports later changes, or null
   * @param reportsBefore how many changes Redis had reported when it came
   */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  private record Reply(
      Session session, byte[][] values, @Nullable Window window, long reportsBefore) {}

  private final Router router;
  private final Executor ioThread;
  private final AtomicLong reports = new AtomicLong();
  private volatile @Nullable Tracker tracker;

  EntryReader(Router router, Executor ioThread) {
    this.router = router;
    this.ioThread = ioThread;
  }

  void track(Tracker receiver) {
    tracker = receiver;
  }

  CompletableFuture<Fetched> read(Address address) {
    Witness witness = address.witness();
    boolean wanted = witness != null && witness.wantsTracking(address);
    PlainKey plain = address.plain();
    if (plain != null && router.isApart()) {
      return readApart(address, plain, wanted);
    }
    int slot = Primaries.slotOf(address.stripe());
    long now = System.nanoTime();
    Node node = router.steadyOwner(slot, now);
    Session session = router.session(node, READ);
    if (node == null || session == null) {
      return router.attempt(slot, READ, together(address, wanted), why -> why);
    }
    Fetch.Kind kind = Fetch.Kind.of(session, slot, wanted && startTracking(node, session), null);
    return session.link.send(new Direct(address, node, session, kind, now));
  }

  /** The usual read, with none of the steps that only trouble needs. */
  private final class Direct extends Fetch<Fetched> {
    private final Address address;
    private final Node node;
    private final Session session;
    private final long sentAt;

    Direct(Address address, Node node, Session session, Kind kind, long sentAt) {
      super(kind);
      this.address = address;
      this.node = node;
      this.session = session;
      this.sentAt = sentAt;
    }

    @Override
    int size() {
      return address.tokens().size() + (address.plain() == null ? 1 : 2);
    }

    @Override
    Object key(int index) {
      return keyAt(address, index);
    }

    @Override
    void receive(byte[][] values) {
      complete(
          judgeTogether(address, reply(node, session, values, kind.tracking() != null, sentAt)));
    }

    @Override
    void fail(Throwable failure) {
      Futures.relay(
          router
              .recover(failure, node, together(address, kind.tracking() != null))
              .exceptionally(router::outcome),
          this);
    }
  }

  /** The tokens come first, then the entry, then its plain key. */
  private static Object keyAt(Address address, int index) {
    int tokens = address.tokens().size();
    return index < tokens
        ? address.tokenKey(index)
        : index == tokens ? address.entryKey() : Objects.requireNonNull(address.plain());
  }

  private static List<Object> keys(Address address, boolean withPlain) {
    return IntStream.range(0, address.tokens().size() + (withPlain ? 2 : 1))
        .mapToObj(index -> keyAt(address, index))
        .toList();
  }

  private Router.Step<Fetched> together(Address address, boolean wanted) {
    return step(
        Primaries.slotOf(address.stripe()),
        keys(address, address.plain() != null),
        wanted,
        reply -> judgeTogether(address, reply));
  }

  private static Fetched judgeTogether(Address address, Reply reply) {
    byte[] plain = address.plain() == null ? null : reply.values[reply.values.length - 1];
    return tell(address, judge(address, reply, plain), reply.window, reply.window);
  }

  private Reply reply(Node node, Session session, byte[][] values, boolean tracked, long sentAt) {
    router.answered(node, session, sentAt);
    return new Reply(session, values, tracked ? session.tracking.window() : null, reports.get());
  }

  private CompletableFuture<Fetched> readApart(Address address, PlainKey plain, boolean wanted) {
    int entrySlot = Primaries.slotOf(address.stripe());
    int plainSlot = Primaries.slotOf(plain);
    return router
        .run(entrySlot, READ, step(entrySlot, keys(address, false), wanted, reply -> reply))
        .thenCombineAsync(
            router.run(plainSlot, READ, step(plainSlot, List.of(plain), wanted, reply -> reply)),
            (entry, bytes) -> {
              Fetched read = judgeApart(address, entry, bytes);
              // A change that was reported since the first reply found no copy to remove.
              return Math.min(entry.reportsBefore, bytes.reportsBefore) == reports.get()
                  ? tell(address, read, entry.window, bytes.window)
                  : untold(address, read);
            },
            ioThread)
        .exceptionally(router::outcome);
  }

  private <T> Router.Step<T> step(int slot, List<?> keys, boolean wanted, Function<Reply, T> then) {
    return (node, session) -> {
      long sentAt = System.nanoTime();
      boolean tracked = wanted && startTracking(node, session);
      Fetch.Values fetch = router.checkedFetch(session, keys, slot, tracked);
      // Chained before sending, so that the witness sees replies in their order.
      CompletableFuture<T> result =
          fetch.thenApply(values -> then.apply(reply(node, session, values, tracked, sentAt)));
      var unused = session.link.send(fetch);
      return result;
    };
  }

  /** The plain key's server may have got another history since the address was made. */
  private static Fetched judgeApart(Address address, Reply entry, Reply bytes) {
    Fetched read = judge(address, entry, bytes.values[0]);
    return read instanceof Fetched.Found found
            && found.plain() != null
            && !bytes.session.historyToken().map(address.tokens()::contains).orElse(true)
        ? new Fetched.Loose(found.entry(), found.plain())
        : read;
  }

  private static Fetched judge(Address address, Reply reply, byte @Nullable [] plain) {
    long[] ids = new long[address.tokens().size()];
    byte[] entry = reply.values[ids.length];
    Trust trust = reply.session.trust();
    boolean current = entry != null;
    for (int i = 0; current && i < ids.length; i++) {
      ids[i] = trust.idOf(reply.values[i]);
      current = ids[i] != 0;
    }
    if (current && Entries.isStamped(entry, ids)) {
      return new Fetched.Found(entry, plain, reply.session.clock.now());
    }
    if (current && !Entries.hasHeader(entry)) {
      return Fetched.Missing.GARBAGE;
    }
    return plain == null ? Fetched.Missing.NONE : new Fetched.Loose(entry, plain);
  }

  private static Fetched tell(
      Address address, Fetched read, @Nullable Window entry, @Nullable Window plain) {
    Witness witness = address.witness();
    if (witness == null || !(read instanceof Fetched.Found found)) {
      return untold(address, read);
    }
    witness.saw(
        address, found, entry == null || plain == null ? null : new Witness.Tracked(entry, plain));
    return read;
  }

  private static Fetched untold(Address address, Fetched read) {
    Witness witness = address.witness();
    if (witness != null) {
      witness.sawNone(address);
    }
    return read;
  }

  void reread(String token) {
    Tracker receiver = Objects.requireNonNull(tracker);
    int slot = Primaries.slotOf(token);
    Function<Reply, Boolean> tell =
        reply -> {
          if (reply.window != null) {
            receiver.tokenIs(
                token, reply.session.trust().idOfEither(reply.values[0]), reply.window);
          }
          return true;
        };
    Futures.detach(
        router.attempt(slot, READ, step(slot, List.of(token), true, tell), why -> false));
  }

  private boolean startTracking(Node node, Session session) {
    Tracker receiver = tracker;
    if (receiver != null && session.tracking.isFirstToAsk()) {
      if (session.isOneServer(router.isCluster())) {
        session.tracking.start(
            key -> changed(receiver, key), () -> tryTracking(node, session), router.timeout(WRITE));
      } else {
        session.tracking.switchOff(
            "Molt cannot tell whether every shard behind this address reports its changes");
      }
    }
    return session.tracking.window() != null;
  }

  /**
   * Reads a key as an entry is read, and changes it. The report comes before the reply that
   * follows.
   */
  private CompletableFuture<?> tryTracking(Node node, Session session) {
    List<String> key = List.of(router.probeKey().tagged(router.tagOf(node)) + UUID.randomUUID());
    int slot = Primaries.slotOf(key.get(0));
    return session
        .link
        .send(router.checkedFetch(session, key, slot, true))
        .thenCompose(
            read -> router.witnessed(session, WRITE, Script.NOTE, key, reply -> {}, "", 1000))
        .thenCompose(
            set ->
                session.link.send(Request.of(CommandType.DEL, key.get(0)), router.timeout(WRITE)));
  }

  /** A copy is kept under its entry's key, and any key may be a plain one. */
  private void changed(Tracker receiver, byte[] key) {
    reports.incrementAndGet();
    receiver.changed(new String(key, UTF_8));
    receiver.plainKeyChanged(new PlainKey(key).voucherKey());
  }
}
