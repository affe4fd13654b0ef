package dev.molt.simulation;

import static dev.molt.internal.store.Unavailable.OUTAGE;
import static dev.molt.simulation.Connection.READ_TIMEOUT;
import static dev.molt.simulation.Connection.WRITE_TIMEOUT;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Witness;
import dev.molt.internal.store.Written;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One instance's way to the server: a connection for each shard, which can fail by itself. */
final class RemoteStore implements Store {
  private static final long EVEN_STRIPES = 0x5555555555555555L;

  private final String name;
  private final Timeline time;
  private final Threads threads;
  private final Server server;
  private final Setup setup;
  private final List<Connection> connections = new ArrayList<>();
  private Tracker tracker;
  private boolean everBroken;

  RemoteStore(String name, Timeline time, Threads threads, Server server, Setup setup) {
    this.name = name;
    this.time = time;
    this.threads = threads;
    this.server = server;
    this.setup = setup;
  }

  @Override
  public void track(Tracker receiver) {
    tracker = receiver;
    for (int shard = 0; shard < setup.shards(); shard++) {
      connections.add(connect());
    }
  }

  private Connection connect() {
    return new Connection(time, threads, tracker, setup.stalls());
  }

  /** Cuts or silences one shard's connection, and replaces it later. */
  void breakFor(long nanos, boolean silently) {
    everBroken = true;
    int shard = time.below(connections.size());
    Connection broken = connections.get(shard);
    time.note(name, silently ? "hears nothing from shard" : "is cut off from shard", shard);
    if (silently) {
      broken.silence();
    } else {
      broken.close();
    }
    threads.after(
        nanos,
        () -> {
          if (connections.get(shard).equals(broken)) {
            time.note(name, "reconnects to shard", shard);
            broken.close();
            connections.set(shard, connect());
          }
        });
  }

  void stall(long nanos) {
    connections.get(time.below(connections.size())).stall(nanos);
  }

  boolean hasBeenHealthy() {
    return !everBroken && setup.stalls() == 0;
  }

  private Connection to(int stripe) {
    return connections.get(stripe % connections.size());
  }

  private <T> CompletableFuture<T> call(
      String what, Address address, long timeout, Supplier<T> step, Consumer<T> witness, T lost) {
    Supplier<T> noted =
        () -> {
          T result = step.get();
          Object outcome =
              result instanceof Lease lease
                  ? "lease " + lease.id() + " held by " + lease.holder()
                  : result instanceof Fetched.Found ? "found" : result;
          time.note("  server:", name, what, address.entry().tail(), "->", outcome);
          return result;
        };
    return to(address.stripe()).call(timeout, noted, witness, lost);
  }

  @Override
  public CompletableFuture<Fetched> read(Address address) {
    Connection connection = to(address.stripe());
    Witness witness = address.witness();
    boolean tracked = witness != null && witness.wantsTracking(address);
    long sentAt = time.now();
    Supplier<Fetched> read =
        () -> {
          if (tracked && setup.removed() != Safeguard.TRACKING) {
            server.track(address.entryKey(), connection);
            address.tokens().forEach(token -> server.track(token.in(address.stripe()), connection));
          }
          return server.read(address);
        };
    Consumer<Fetched> tell =
        reply -> {
          answered(connection, sentAt);
          if (witness != null && reply instanceof Fetched.Found found) {
            witness.saw(
                address,
                onArrival(found.entry()),
                tracked ? new Witness.Tracked(connection.window, connection.window) : null);
          } else if (witness != null) {
            witness.sawNone(address);
          }
        };
    return call("read", address, READ_TIMEOUT, read, tell, OUTAGE);
  }

  private void answered(Connection connection, long sentAt) {
    connection.window.answered(
        sentAt + (setup.removed() == Safeguard.WINDOW ? Timeline.SECOND : 0));
  }

  /** The Redis store reads its estimate of the server's clock when the reply arrives. */
  private Fetched.Found onArrival(byte[] entry) {
    return new Fetched.Found(entry, server.now());
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    String what = request.fresh() ? "acquire for put" : "acquire";
    long timeout = request.fresh() ? WRITE_TIMEOUT : READ_TIMEOUT;
    Supplier<Acquired> acquire =
        () -> {
          Acquired acquired = server.acquire(address, request);
          return setup.removed() == Safeguard.MARK && acquired instanceof Lease lease
              ? unmarked(lease)
              : acquired;
        };
    return call(what, address, timeout, acquire, reply -> {}, OUTAGE)
        .whenComplete(
            (acquired, never) -> {
              if (acquired == OUTAGE && request.holdMicros() > 0) {
                release(address, request.id(), Lease.Ending.PASSED);
              }
            });
  }

  private static Lease unmarked(Lease lease) {
    return new Lease(
        lease.id(),
        lease.holder(),
        0,
        lease.deadline(),
        lease.failures(),
        lease.vetoes(),
        lease.stamp(),
        lease.rejectedStands(),
        lease.recovering(),
        lease.generationCreated(),
        lease.clockOffset());
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease lease) {
    return to(address.stripe())
        .call(READ_TIMEOUT, () -> server.isHeld(address, lease), reply -> {}, OUTAGE);
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    Supplier<Answer> fill =
        () -> server.fill(address, fence(Safeguard.FILL_FENCE, address, lease), content);
    return call("fill", address, READ_TIMEOUT, fill, stored(address, content.entry()), OUTAGE);
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    Supplier<Written> put =
        () -> server.put(address, fence(Safeguard.PUT_FENCE, address, lease), content, contest);
    Consumer<Written> tell = written -> stored(address, content.entry()).accept(written.answer());
    return call("put", address, WRITE_TIMEOUT, put, tell, new Written(OUTAGE, 0));
  }

  private Lease fence(Safeguard safeguard, Address address, Lease lease) {
    return setup.removed() == safeguard
            && server.acquire(address, new LeaseRequest(time.newId(), 0, 1000, null, true, false))
                instanceof Lease fresh
        ? fresh
        : lease;
  }

  private Consumer<Answer> stored(Address address, byte[] entry) {
    return answer -> {
      if (answer == Answer.Given.YES && address.witness() != null) {
        address.witness().saw(address, onArrival(entry), null);
      }
    };
  }

  @Override
  public CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis) {
    long[] ids = new long[claims.size()];
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (int i = 0; i < ids.length; i++) {
      int index = i;
      Claim claim = claims.get(i);
      Supplier<Answer> settle =
          () -> {
            if (server.settle(List.of(claim), lifeMillis) instanceof Settled.Ids settled) {
              ids[index] = settled.ids()[0];
              return Answer.Given.of(ids[index] != 0);
            }
            return Unavailable.DECLINED;
          };
      answers.add(
          call("settle", Address.of(claim.on()), READ_TIMEOUT, settle, reply -> {}, OUTAGE));
    }
    return Answer.ofAll(answers)
        .thenApply(
            answer -> answer instanceof Unavailable why ? why : new Settled.Ids(ids.clone()));
  }

  /** Each dependency is read at a moment of its own. */
  @Override
  public CompletableFuture<Answer> areCurrent(Dependencies.Part listed) {
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (int i = 0; i < listed.ids().length; i++) {
      Dependency on = listed.all().get(i);
      var one =
          new Dependencies.Part(
              listed.molt(),
              List.of(on),
              List.of(on.key()),
              new long[] {listed.ids()[i]},
              listed.namespaces());
      answers.add(
          call(
              "check",
              Address.of(on),
              READ_TIMEOUT,
              () -> server.areCurrent(one),
              reply -> {},
              OUTAGE));
    }
    return Answer.ofAll(answers);
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    Supplier<Object> release = () -> server.release(address, holder, ending);
    var unused = call("release", address, READ_TIMEOUT, release, reply -> {}, OUTAGE);
  }

  @Override
  public CompletableFuture<Result> invalidate(Invalidation invalidation) {
    CompletableFuture<Result> all = CompletableFuture.completedFuture(Result.DONE);
    for (int shard = 0; shard < connections.size(); shard++) {
      Invalidation part = invalidation.in(invalidation.stripes() & stripesOf(shard));
      if (part.stripes() != 0) {
        Supplier<Result> step =
            () -> {
              time.note("  server:", name, part.kind(), part.name().tail());
              return server.invalidate(part);
            };
        Result lost =
            setup.removed() == Safeguard.JOURNAL ? Result.DONE : Result.failedIn(part.stripes());
        all = all.thenCombine(to(shard).call(WRITE_TIMEOUT, step, reply -> {}, lost), Result::and);
      }
    }
    return all;
  }

  private long stripesOf(int shard) {
    return connections.size() == 1 ? -1L : EVEN_STRIPES << shard;
  }

  @Override
  public boolean canReach(Invalidation invalidation) {
    for (int shard = 0; shard < connections.size(); shard++) {
      if ((invalidation.stripes() & stripesOf(shard)) != 0 && !to(shard).isClosed()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public CompletableFuture<?> keep(Name generation) {
    server.keep(generation);
    return CompletableFuture.completedFuture(true);
  }

  @Override
  public void renewWindow(Address address, boolean ofPlainKey) {
    Connection connection = to(address.stripe());
    long sentAt = time.now();
    var unused =
        connection.call(READ_TIMEOUT, () -> true, reply -> answered(connection, sentAt), false);
  }

  @Override
  public void reread(String token) {
    int stripe =
        Stripes.in(Stripes.ALL)
            .filter(one -> token.contains("{" + Stripes.tag(one) + "}"))
            .findFirst()
            .orElseThrow();
    Connection connection = to(stripe);
    Supplier<Long> read =
        () -> {
          if (setup.removed() != Safeguard.DEPENDENCY_TRACKING || !token.contains("}:l:")) {
            server.track(token, connection);
          }
          return server.tokenId(token);
        };
    var unused =
        connection.call(
            READ_TIMEOUT, read, id -> tracker.tokenIs(token, id, connection.window), 0L);
  }

  @Override
  public void shutWindows(Address except) {
    for (Connection connection : connections) {
      if (setup.removed() != Safeguard.SHUTTING
          && (except == null || !connection.equals(to(except.stripe())))) {
        connection.window.shut(time.now());
      }
    }
  }

  @Override
  public CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    Connection connection = to(address.stripe());
    Supplier<Held> hold =
        () -> {
          server.track(address.entry().alarm().in(address.stripe()), connection);
          if (setup.removed() != Safeguard.DEPENDENCY_HOLDS || !address.tokens().isEmpty()) {
            server.holds.hold(address, window.lengthNanos(), names);
          }
          return Held.THESE;
        };
    return connection.window.equals(window)
        ? call("hold", address, READ_TIMEOUT, hold, reply -> {}, Held.NOTHING)
        : CompletableFuture.completedFuture(Held.NOTHING);
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public String describe() {
    return "simulated";
  }

  @Override
  public void close() {
    connections.forEach(Connection::close);
  }
}
