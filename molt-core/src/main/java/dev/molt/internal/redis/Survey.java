package dev.molt.internal.redis;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.spi.RedisEndpoint.Topology;
import io.lettuce.core.RedisException;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a server can do by trying it. It blocks. Some proxies drop a connection that sends
 * a command they lack, so the trials run on a spare one.
 */
final class Survey implements AutoCloseable {
  private static final int RACES = 20;

  /** A full Redis may evict a few of a trial's keys. */
  private static final int MOST_EVICTED = 8;

  private final Link main;
  private final Supplier<Link> dial;
  private final RedisOptions options;
  private final long timeoutNanos;
  private final String tag;
  private final long id;
  private final boolean writes;
  private final boolean cluster;
  private @Nullable Link spare;
  private Script.Clock clock = Script.Clock.TIME;
  private String refusal = "";

  /**
   * Takes the connection that Molt is going to use.
   *
   * @param tag a hash tag of a slot that the server owns
   * @param writes false to leave out the trials that write, and to hope for the best of them
   */
  Survey(
      Link main,
      Supplier<Link> dial,
      RedisOptions options,
      long timeoutNanos,
      String tag,
      long id,
      boolean writes) {
    this.main = main;
    this.dial = dial;
    this.options = options;
    this.timeoutNanos = timeoutNanos;
    this.tag = tag;
    this.id = id;
    this.writes = writes;
    cluster = options.endpoint().topology() == Topology.CLUSTER;
  }

  /** Throws {@link Unfit}, or whatever shows that the server is not well just now. */
  @SuppressWarnings("UnusedException") // Its message may quote a reply.
  Abilities run() {
    try {
      return trials();
    } catch (RuntimeException e) {
      throw Failure.of(e) == Failure.UNREADABLE ? new Unfit(Failure.explain(e)) : e;
    }
  }

  private Abilities trials() {
    requireWell();
    if (attempt(() -> eval("return #struct.pack('>i8', 1)", List.of(key("")))).isEmpty()) {
      throw unfit("it does not run Lua scripts that use the struct library");
    }
    if (attempt(() -> eval("return redis.call('TIME')", List.of(key("")))).isEmpty()) {
      clock = Script.Clock.EXPIRY;
    }
    boolean together = !cluster && keepsTogether(stripe -> name("").in(stripe));
    if (!together && !cluster) {
      requireHashTags();
    }
    Optional<Map<String, String>> info =
        attempt(() -> Request.of(CommandType.INFO)).map(Session::fields);
    if (info.filter(fields -> "slave".equals(fields.get("role"))).isPresent()) {
      throw new RedisException("it is a replica");
    }
    // Behind a sharding proxy, an id would speak for one shard at most.
    boolean identified = (together || cluster) && info.filter(this::hasStableId).isPresent();
    if (writes && (!identified || info.orElseThrow().containsKey("garnet_version"))) {
      requireAtomicScripts();
    }
    boolean scans =
        identified || attempt(() -> Request.of(CommandType.SCAN, 0, "COUNT", 1)).isPresent();
    boolean shared =
        attempt(() -> Request.of(CommandType.MGET, Namespace.IN_PLACE.lineage().tagged(tag)))
            .isPresent();
    if (writes) {
      rehearse();
    }
    // A refusal counts only if the server was well before and after it.
    requireWell();
    Abilities.History history =
        identified ? Abilities.History.REPLICATION : Abilities.History.MARKER;
    return new Abilities(
        clock,
        together,
        identified,
        options.trustFailover() ? Abilities.History.IGNORED : history,
        info.isPresent(),
        scans,
        shared ? Namespace.IN_PLACE : options.namespace());
  }

  /** Keys of two slots expose a cluster node that was given as a single server. */
  private void requireWell() {
    List<String> keys = cluster ? List.of(key("")) : List.of(name("").in(0), name("").in(1));
    main.send(Request.of(writes ? CommandType.DEL : CommandType.MGET, keys.toArray()), timeoutNanos)
        .join();
  }

  /** A proxy may refuse such a script, or run it where its first key belongs without a word. */
  private boolean keepsTogether(IntFunction<String> keyAt) {
    List<String> keys = IntStream.range(0, Stripes.COUNT).mapToObj(keyAt).toList();
    if (attempt(() -> writes ? script(Script.SCATTER, keys, 1) : eval("return 1", keys))
        .isEmpty()) {
      return false;
    }
    if (!writes) {
      return true;
    }
    Optional<List<Object>> deleted = attempt(() -> Request.of(CommandType.DEL, keys.toArray()));
    if (Request.number(call(script(Script.SCATTER, keys, 0)).get(1)) > 0 || deleted.isEmpty()) {
      return false;
    }
    if (Request.number(deleted.get().get(0)) < keys.size() - MOST_EVICTED) {
      throw new RedisException("it loses keys as soon as they are set");
    }
    return true;
  }

  private void requireHashTags() {
    refusal = "switch the proxy's hash tags on";
    if (!keepsTogether(index -> key(Integer.toString(index)))) {
      throw unfit(
          "a script cannot use several keys with one {hash tag} there, and so cannot fence them");
    }
  }

  /** The id must be the same on two connections. A backup may change it once in between. */
  private boolean hasStableId(Map<String, String> first) {
    if (Lineage.historyIn(first) == 0) {
      return false;
    }
    long other = historyOn(main);
    return other == Lineage.historyIn(first) || other == historyOn(spare());
  }

  private long historyOn(Link link) {
    return Lineage.historyIn(
        Session.fields(
            link.send(Request.of(CommandType.INFO, "replication"), timeoutNanos).join()));
  }

  private void requireAtomicScripts() {
    List<CompletableFuture<List<Object>>> races = new ArrayList<>();
    List<Link> rivals = List.of(main, spare());
    for (int i = 0; i < 2 * RACES; i++) {
      races.add(rivals.get(i % 2).send(script(Script.RACE, List.of(key("")), i), timeoutNanos));
    }
    if (races.stream().anyMatch(race -> Request.number(race.join().get(1)) == 1)) {
      throw new Unfit(
          "other commands run in the middle of a script, so an old value could pass a fence. Start Garnet with --lua-transaction-mode");
    }
  }

  /** Loads and evicts one entry with the real scripts. */
  private void rehearse() {
    List<String> keys = Stream.of("e", "l", "t", "m", "n", "a").map(this::key).toList();
    List<String> leased = keys.subList(0, 3);
    try {
      List<Object> granted =
          call(script(Script.ACQUIRE, leased, RedisStore.bytesOf(id), 0, 5000, 5000, "", ""));
      Lease lease = (Lease) LeaseReplies.acquired(granted, 0);
      byte[] entry =
          Entries.write(
              lease.stamp(), List.of(new Payload(0, 0, 0, 0, (short) 0, 0, 0, new byte[1], 0, 1)));
      long until = lease.since() + TimeUnit.SECONDS.toMicros(30);
      var filled =
          spare()
              .send(
                  script(Script.FILL, leased, RedisStore.bytesOf(id), entry, until), timeoutNanos);
      List<Object> stored = call(Request.of(CommandType.MGET, keys.get(0)));
      filled.join();
      var evicted = spare().send(script(Script.EVICT, keys, 0, "none"), timeoutNanos);
      call(Request.of(CommandType.UNLINK, keys.toArray()));
      if (!Arrays.equals(entry, (byte[]) stored.get(0))
          || Request.number(evicted.join().get(1)) != 1) {
        throw new RedisException("it did not give back an entry that was just stored");
      }
    } catch (CompletionException e) {
      Failure kind = Failure.of(e);
      if (kind == Failure.REFUSED && !Failure.isPassing(e)) {
        refusal = Failure.explain(e);
        throw unfit("Molt's scripts do not work there");
      }
      // A full Redis still serves what it has.
      if (kind != Failure.OUT_OF_MEMORY) {
        throw e;
      }
    }
  }

  /** A missing permission is an operator's slip, so it is treated like a wrong password. */
  private RuntimeException unfit(String what) {
    requireWell();
    return refusal.startsWith(Failure.NOT_PERMITTED)
        ? new RedisException(refusal)
        : new Unfit(what + " (" + refusal + ")");
  }

  /** Returns nothing if the server twice refuses the command or drops the connection at it. */
  private Optional<List<Object>> attempt(Supplier<Request> command) {
    for (int tries = 0; tries < 2; tries++) {
      Link link = spare();
      try {
        return Optional.of(link.send(command.get(), timeoutNanos).join());
      } catch (CompletionException e) {
        if (Failure.isPassing(e) || Futures.causeOf(e) instanceof TimeoutException) {
          throw e;
        }
        refusal = Failure.explain(e);
        if (Failure.of(e) != Failure.REFUSED) {
          close();
        }
      }
    }
    return Optional.empty();
  }

  private List<Object> call(Request request) {
    return spare().send(request, timeoutNanos).join();
  }

  private static Request eval(String text, List<String> keys) {
    return Script.Source.of(text).call(false, keys);
  }

  private Request script(Script script, List<String> keys, Object... arguments) {
    return script.call(clock, false, keys, Trust.ANY, arguments);
  }

  private Name name(String part) {
    Name probe = options.namespace().probe();
    return new Name(probe.head(), probe.tail() + Long.toHexString(id) + ':' + part);
  }

  private String key(String part) {
    return name(part).tagged(tag);
  }

  private Link spare() {
    spare = spare == null ? dial.get() : spare;
    return spare;
  }

  @Override
  public void close() {
    Optional.ofNullable(spare).ifPresent(Link::close);
    spare = null;
  }
}
