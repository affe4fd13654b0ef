package dev.molt.simulation;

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
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The real in-process store in the part of Redis: it loses keys, fills up and reports changes. */
final class Server {
  private final Timeline time;
  private final InProcessStore store;
  private final Map<String, Set<Connection>> trackers = new HashMap<>();

  /**
   * The tokens and anchors that any client has seen, by their keys. No copy can depend on another.
   */
  private final Map<String, Dependency> seen = new HashMap<>();

  /** The lists of marks and the tokens that were lost, for the controls that overlook that. */
  private final Set<String> lost = new HashSet<>();

  final HoldRecords holds;
  private final Safeguard removed;
  private final long startMicros;
  private long fullUntil;

  Server(Timeline time, Safeguard removed) {
    this.time = time;
    this.removed = removed;
    holds = new HoldRecords(time, removed, this::changed);
    store = new InProcessStore(new Threads(time), Integer.MAX_VALUE);
    startMicros = Math.floorDiv(time.now(), 1000);
    fullUntil = time.now();
  }

  /** Returns the store's clock, which counts microseconds from its start. */
  long now() {
    return Math.floorDiv(time.now(), 1000) - startMicros;
  }

  void runOutOfMemory(long nanos) {
    fullUntil = time.now() + nanos;
  }

  /** Loses some of the keys that are in use. */
  void lose(Predicate<String> which) {
    holds.lose(which);
    Set<String> used = new LinkedHashSet<>();
    store.keys().stream()
        .filter(key -> !isToken(key) || seen.containsKey(key))
        .sorted()
        .forEach(used::add);
    for (String key : used) {
      if (which.test(key)) {
        time.note("server loses", key);
        store.keys().remove(key);
        String reported =
            key.startsWith("anchor:") ? key.substring(7).replace("}:e:", "}:l:") : key;
        lost.add(reported);
        changed(reported);
      }
    }
  }

  static boolean isToken(String key) {
    return key.contains("}:t:");
  }

  void track(String key, Connection connection) {
    trackers.computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(connection);
  }

  long tokenId(String key) {
    return seen.containsKey(key) ? store.idOf(seen.get(key)) : 0;
  }

  Fetched read(Address address) {
    Fetched read = store.read(address).join();
    if (read instanceof Fetched.Found) {
      remember(address.asDependencies());
    }
    return read;
  }

  Acquired acquire(Address address, LeaseRequest request) {
    Acquired acquired = isFull() ? Unavailable.DECLINED : store.acquire(address, request).join();
    if (acquired instanceof Lease) {
      remember(address.asDependencies());
    }
    return acquired;
  }

  Answer isHeld(Address address, Lease lease) {
    return store.isHeld(address, lease).join();
  }

  Answer fill(Address address, Lease lease, Content content) {
    Answer answer = isFull() ? Unavailable.DECLINED : store.fill(address, lease, content).join();
    if (answer == Answer.Given.YES) {
      changed(address.entryKey());
    }
    return answer;
  }

  Written put(Address address, Lease lease, Content content, Contest contest) {
    if (isFull()) {
      return new Written(Unavailable.DECLINED, 0);
    }
    Answer answer = store.put(address, lease, content, contest).join().answer();
    changed(address.entryKey());
    changed(address.tokenKey(0));
    changed(address.leaseKey());
    return new Written(answer, waitFor(address.entry(), Stripes.only(address.stripe())));
  }

  Settled settle(List<Claim> claims, long lifeMillis) {
    remember(claims.stream().map(Claim::on).toList());
    return isFull()
        ? Unavailable.DECLINED
        : store.settle(claims.stream().map(this::weakened).toList(), lifeMillis).join();
  }

  private Claim weakened(Claim claim) {
    Dependency on = claim.on();
    String marks = on.parent().marks().in(on.stripe());
    boolean overlooked =
        removed == Safeguard.SETTLING
            || (removed == Safeguard.LOST_MARKS
                && lost.contains(marks)
                && !store.keys().contains(marks));
    return overlooked ? Claim.byId(on, 0, claim.sinceNanos()) : claim;
  }

  Answer areCurrent(Dependencies.Part listed) {
    boolean overlooked =
        removed == Safeguard.DEPENDENCY_CHECK
            || (removed == Safeguard.LOST_TOKEN
                && listed.all().stream()
                    .anyMatch(on -> lost.contains(on.key()) && store.idOf(on) == 0));
    return overlooked ? Answer.Given.YES : store.areCurrent(listed).join();
  }

  Lease.Ending release(Address address, long holder, Lease.Ending ending) {
    store.release(address, holder, ending);
    return ending;
  }

  Invalidation.Result invalidate(Invalidation invalidation) {
    Invalidation.Result result = store.invalidate(invalidation).join();
    Stripes.in(invalidation.stripes()).mapToObj(invalidation.name()::in).forEach(this::changed);
    Stripes.in(invalidation.markedStripe())
        .forEach(
            stripe -> {
              changed(invalidation.name().in(stripe));
              changed(invalidation.parent().in(stripe));
            });
    if (invalidation.kind() == Invalidation.Kind.EVICT) {
      changed(invalidation.name().lease().in(invalidation.stripe()));
      changed(invalidation.parent().in(invalidation.stripe()));
    }
    long wait = waitFor(invalidation.name(), invalidation.stripes());
    boolean second = invalidation.kind() == Invalidation.Kind.EVICT && !result.wasPresent();
    return result.and(
        Invalidation.Result.after(second && removed == Safeguard.SECOND_EVICT ? 0 : wait));
  }

  private long waitFor(Name name, long stripes) {
    long wait =
        Stripes.in(stripes).mapToLong(stripe -> holds.waitFor(name, stripe)).max().orElse(0);
    return removed == Safeguard.WAIT ? 0 : wait;
  }

  void keep(Name generation) {
    store.keep(generation).join();
  }

  private boolean isFull() {
    return time.now() < fullUntil;
  }

  private void remember(List<Dependency> all) {
    all.forEach(on -> seen.put(on.key(), on));
  }

  /** As in Redis, a connection hears of one change and must read the key again to hear more. */
  private void changed(String key) {
    List<Connection> told = new ArrayList<>(trackers.getOrDefault(key, Set.of()));
    trackers.remove(key);
    told.forEach(connection -> connection.report(key));
  }
}
