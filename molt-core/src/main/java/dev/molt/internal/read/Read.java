package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Glance;
import dev.molt.adapter.Hit;
import dev.molt.adapter.MissCause;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Surroundings;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Decoded;
import dev.molt.internal.cache.Lifetimes;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Switches;
import dev.molt.internal.cache.Vouchers;
import dev.molt.internal.cache.Watching;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.depend.DependencyCheck;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.guard.Strain;
import dev.molt.internal.local.LocalCache;
import dev.molt.internal.read.Admission.Permit;
import dev.molt.internal.read.Admission.Pressure;
import dev.molt.internal.read.Admission.Verdict;
import dev.molt.internal.read.Destination.Followers;
import dev.molt.internal.read.Destination.Kept;
import dev.molt.internal.read.Destination.SameView;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Window;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.DefaultTransaction.OwnValue;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import dev.molt.spi.OnOutage;
import dev.molt.spi.SourceOverloadedException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's read of one key. It ends in a hit, or in a {@link Load}: the caller's turn at the
 * source. Every adapter, blocking or not, reads through this class, and a bulk read is a list of
 * them. The steps below come in the order of the methods.
 *
 * <ol>
 *   <li><b>In the process.</b> A transaction gets its own put. If it has invalidated the key, the
 *       cache is old to it, and the read goes to step 3 for the fence alone. Otherwise the near
 *       cache may answer ({@link NearRead}). This step makes no future.
 *   <li><b>Fetch.</b> One command reads the entry and its tokens. It first waits for this
 *       instance's own invalidations of the key, which count from the moment that they are made
 *       (P2). A hit may be chosen for a refresh or an audit, which are loads with a value to fall
 *       back on. An entry that was built from other values counts only while those do (P10).
 *   <li><b>Acquire.</b> After a miss the caller asks for the key's lease. Every invalidation ends
 *       the lease, and only an unbroken lease can fill. So a value that was loaded before an
 *       invalidation is never stored after it (P2). While misses are common it asks together with
 *       the fetch, or in its place.
 *   <li><b>Wait.</b> If another caller holds the lease, this one waits for that value, here or on
 *       another instance (P4). It does not wait if the holder may be waiting for it, and not for
 *       more than two holders or longer than its patience.
 *   <li><b>Load.</b> The caller needs a permit from the load limits. If it must queue for one, it
 *       gives up the lease, and starts again from step 2 with the permit in hand (P9). A caller
 *       whose view of the source is older than the last invalidation loads too, but does not fill.
 *   <li><b>Without a lease.</b> If Redis gives none (P5), nothing fences the load. So it is not
 *       stored, and it is shared only with callers that arrived before it started. A caller that is
 *       still queueing when Redis is back starts again.
 * </ol>
 *
 * <p>The cache may cost a call some time, but never its answer: whatever goes wrong leads to a
 * load. The exceptions are an outage in which the source has no room or the cache is set to fail,
 * and an interrupt of a caller that waits for another.
 *
 * <p>The steps run one after another on the read's executor, so its fields need no lock. For a
 * blocking caller that is its own thread, which therefore decodes its own value. The I/O thread
 * only sends commands.
 */
public final class Read implements Glance {
  /** A caller waits for a second holder if the first fails it, but not for a third. */
  private static final int MOST_SETBACKS = 2;

  private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

  /** The last three are for bulk reads, which never wait while they hold a lease. */
  enum Mode {
    SINGLE,
    /** Takes no lease, and so never ends in a load. */
    PEEK,
    /** Takes the lease if it is free, and leaves a key that another caller is loading for later. */
    CLAIM,
    /** Waits for the holder, and never makes others wait. */
    FOLLOW,
    /** Claims, skips what another caller is loading, and leaves a key with no lease for later. */
    WARM
  }

  /** A request for the lease, and its answer. */
  private record Asked(LeaseRequest request, CompletableFuture<Acquired> answer) {}

  private final ReadPath path;
  private final OpenCache cache;
  private final CacheKey key;
  private final ValueSpec spec;
  private final DefaultTransaction transaction;
  private RunningCall around;
  private Role role;
  private final Mode mode;
  private Executor executor = Runnable::run;

  private @Nullable OuterLoad outerLoad;

  /**
   * The check that left with the fetch, and the dependencies of the entry that was last checked.
   */
  private DependencyCheck.@Nullable Guess guess;

  private Dependencies listed = Dependencies.NONE;

  /** Whether the caller's transaction has changed the key, and what it has kept for it. */
  private boolean changed;

  private @Nullable OwnValue own;

  /** What the caller has changed in the source and not committed, if anything. */
  private @Nullable Predicate<Dependency> uncommitted;

  /** The settings as this read found them, and what it awaits before it takes a hit. */
  private Switches switches;

  private @Nullable CompletableFuture<?> waking;

  /** Why it has missed, if that is known, and how it got a value all the same. */
  private @Nullable MissCause cause;

  private @Nullable String how;

  private boolean outdated;
  private boolean looked;

  /** What follows a fetch that has not settled the read. */
  private @Nullable Supplier<CompletableFuture<Optional<Hit>>> rest;

  private boolean audited;
  private boolean counted;
  private boolean answeredHere;

  /** The valid entry that this caller could not use: its signature, and what it holds. */
  private byte @Nullable [] rejected;

  private @Nullable Decoded decoded;
  private boolean sawPlainKey;

  /** The lease that the caller last waited for, and since when it has been waiting. */
  private @Nullable Lease awaited;

  private long waitingSince;
  private int setbacks;

  /** The request that left with the fetch, until it is used or withdrawn. */
  private @Nullable Asked early;

  private @Nullable Admission admission;

  /** Completes when the steps of {@link #lookUpHere} leave the caller's thread. */
  private @Nullable CompletableFuture<?> leaving;

  /** The lease that fences the caller's load, whether or not it may fill. */
  private @Nullable Lease fence;

  private boolean postponed;
  private volatile @Nullable Load load;

  Read(
      ReadPath path,
      CacheKey key,
      ValueSpec spec,
      DefaultTransaction transaction,
      RunningCall around,
      Role role,
      Mode mode) {
    this.path = path;
    this.cache = path.cache;
    this.key = key;
    this.spec = spec;
    this.transaction = transaction;
    this.around = around;
    this.role = role;
    this.mode = mode;
    switches = cache.switches();
  }

  /** Blocks until there is a hit, or a {@link #load} that the caller must end. */
  public Optional<Hit> lookUp() {
    Optional<Hit> hit = looked ? Optional.empty() : look();
    if (hit.isPresent()) {
      return hit;
    }
    CallerThread thread = new CallerThread();
    executor = thread;
    return traced(thread.await(rest == null ? goOn(thread) : rest.get()));
  }

  /** Takes steps 1 and 2 with no future but the store's, because most reads end there. */
  @Override
  public Optional<Hit> look() {
    looked = true;
    Optional<Hit> hit = begin(true);
    if (hit.isPresent() || goesPastEntry() || asksEarly()) {
      return hit;
    }
    Observer.Span span = cache.report.start(Observer.Operation.READ);
    Fetched fetched = CallerThread.awaitReply(read());
    CompletableFuture<Answer> current = check(fetched);
    hit =
        afterFetch(
            current == null ? fetched : checked(fetched, CallerThread.awaitReply(current)), span);
    return hit.isPresent() ? traced(hit) : hit;
  }

  @Override
  public void readIn(SourceCall call, Predicate<@Nullable Object> stores) {
    around = (RunningCall) call;
    around.add(this, stores);
  }

  /** Does the same without blocking. A miss completes on a thread that may block. */
  public CompletableFuture<Optional<Hit>> lookUpAsync() {
    Optional<Hit> shared = begin(false);
    if (shared.isPresent()) {
      return completedFuture(shared);
    }
    Executor workers = cache.scheduler.workers();
    CompletableFuture<Optional<Hit>> found =
        own == null && (path.local == null || !path.local.mayHave(key))
            ? goOn(workers)
            : CompletableFuture.supplyAsync(() -> inProcess(true), workers)
                .thenCompose(hit -> hit.isPresent() ? completedFuture(hit) : goOn(workers));
    return offWorkers(traced(found));
  }

  private CompletableFuture<Optional<Hit>> offWorkers(CompletableFuture<Optional<Hit>> found) {
    return found.thenCompose(
        hit ->
            hit.isPresent()
                ? completedFuture(hit)
                : CompletableFuture.supplyAsync(() -> hit, cache.scheduler.background()));
  }

  /**
   * Blocks as {@link #lookUp} does, so that a miss ends on this thread. But it does not block for a
   * load that this thread has started, which may need the thread in order to end.
   */
  public CompletableFuture<Optional<Hit>> lookUpHere() {
    Optional<Hit> hit = begin(true);
    if (hit.isPresent()) {
      return completedFuture(hit);
    }
    CallerThread thread = new CallerThread();
    CompletableFuture<?> left = new CompletableFuture<>();
    leaving = left;
    CompletableFuture<Optional<Hit>> found = traced(goOn(thread));
    thread.await(CompletableFuture.anyOf(found, left));
    return left.isDone() ? offWorkers(found) : found;
  }

  /** Takes all steps on the given thread, as one of many reads. */
  CompletableFuture<Optional<Hit>> start(CallerThread thread, boolean isRepeat) {
    counted = isRepeat;
    return begin(true).map(Read::hit).orElseGet(() -> traced(goOn(thread)));
  }

  private CompletableFuture<Optional<Hit>> traced(CompletableFuture<Optional<Hit>> outcome) {
    return cache.trace.isOn() ? outcome.thenApply(this::traced) : outcome;
  }

  /** A near hit has had its line, and a load has one when it ends. */
  private Optional<Hit> traced(Optional<Hit> hit) {
    if (cache.trace.isOn() && load == null && !postponed && !answeredHere) {
      cache.trace.tell(
          key,
          hit.isEmpty()
              ? whyNoHit()
              : how != null ? whyNoHit() + ", " + how : Reasons.ofHit(awaited != null));
    }
    return hit;
  }

  /** Returns the first half of a line about a read that did not hit. */
  String whyNoHit() {
    return skipsStore() ? Reasons.ofSkip(key, wasOff()) : Reasons.ofMiss(changed, cause);
  }

  // 1. In the process

  private Optional<Hit> begin(boolean mayDecode) {
    String missing = key.missingVariant();
    if (missing != null) {
      throw cache.keys.missing(missing);
    }
    if (!counted) {
      cache.listener.read(key);
    }
    waking = cache.shared.controls.touch();
    // A caller that brings its value needs a true answer.
    switches = role == Role.PUT_IF_ABSENT ? Switches.PLAIN : cache.switches();
    if (!switches.enabled() && !counted) {
      cache.report.count(CacheEvent.SWITCHED_OFF);
    }
    outerLoad = OuterLoad.of(around, cache, key);
    uncommitted = cache.shared.uncommitted();
    if (uncommitted != null && !role.isBare()) {
      role = Role.READ_WRITE_TX;
    }
    if (transaction.isActive() && !skipsStore()) {
      changed = transaction.hasChanged(key);
      own = transaction.valueOf(cache, key);
    }
    audited =
        mode == Mode.SINGLE && switches.audit() > 0 && cache.scheduler.random() < switches.audit();
    return inProcess(mayDecode);
  }

  private Optional<Hit> inProcess(boolean mayDecode) {
    if (changed) {
      Optional<Hit> put =
          mayDecode && own != null && own.fence().isEmpty()
              ? unfenced(decode(own.payload()))
              : Optional.empty();
      answeredHere = put.isPresent();
      if (answeredHere) {
        cache.trace.tell(key, "hit (this transaction's own put)");
      }
      return put;
    }
    LocalCache local = path.local;
    if (local == null
        || audited
        || counted
        || skipsStore()
        || waking != null
        || !switches.allowNearCopies()) {
      return Optional.empty();
    }
    Optional<Hit> hit =
        NearRead.copy(
            local,
            cache,
            key,
            spec,
            transaction,
            uncommitted != null,
            outerLoad == null ? null : outerLoad.gathering(),
            mayDecode);
    counted = hit.isPresent();
    answeredHere = counted;
    return hit;
  }

  // 2. Fetch

  /** Takes the remaining steps. It completes with no hit if there is a load, or none for now. */
  private CompletableFuture<Optional<Hit>> goOn(Executor steps) {
    executor = steps;
    if (mode == Mode.PEEK && goesPastEntry()) {
      return completedFuture(unfenced(Optional.empty()));
    }
    if (skipsStore()) {
      return mode == Mode.WARM && wasOff()
          ? completedFuture(Optional.empty())
          : load(Destination.NOWHERE);
    }
    return changed ? acquire() : fetch();
  }

  private CompletableFuture<Optional<Hit>> fetch() {
    Observer.Span span = cache.report.start(Observer.Operation.READ);
    return thenChecked(
        !asksEarly()
            ? read()
            : key.address().plain() == null ? askInstead() : cache.store.together(this::askAndRead),
        fetched ->
            afterFetch(fetched, span)
                .map(Read::hit)
                .orElseGet(() -> Objects.requireNonNull(rest).get()));
  }

  private boolean mayAskEarly() {
    return !counted && isSingle() && !role.isBare();
  }

  private boolean asksEarly() {
    if (!mayAskEarly()) {
      return false;
    }
    // A local cache learns of an entry only from a read.
    return key.address().plain() != null
        ? path.missRate.isHigh()
        : path.missRate.isVeryHigh() && (path.local == null || !path.local.needsToSee(key));
  }

  /** The answer to a request for the lease is the entry, if there is a valid one. */
  private CompletableFuture<Fetched> askInstead() {
    if (cache.shared.journal.covers(key.address())) {
      return read();
    }
    Asked asked = ask();
    early = asked;
    // A full Redis refuses the script, and still answers a read.
    return asked.answer.thenCompose(
        answer ->
            answer == Unavailable.DECLINED
                ? read()
                : completedFuture(
                    answer instanceof Fetched fetched ? fetched : Fetched.Missing.NONE));
  }

  private CompletableFuture<Fetched> read() {
    guess = path.dependencies.guess(key.address());
    return cache.shared.journal.readBehind(key.address(), cache.shared.readTimeoutNanos());
  }

  private CompletableFuture<Fetched> askAndRead() {
    early = cache.shared.journal.covers(key.address()) ? null : ask();
    return read();
  }

  /** Returns whether an entry counts, or null if nothing more needs to be asked. */
  private @Nullable CompletableFuture<Answer> check(Fetched fetched) {
    CompletableFuture<Answer> current = checkDependencies(fetched);
    CompletableFuture<?> overrides = waking;
    waking = null;
    if (overrides == null || !(fetched instanceof Fetched.Found) || role == Role.PUT_IF_ABSENT) {
      return current;
    }
    return overrides.thenCompose(
        read ->
            !cache.switches().enabled()
                ? completedFuture(Answer.Given.NO)
                : current == null ? completedFuture(Answer.Given.YES) : current);
  }

  private @Nullable CompletableFuture<Answer> checkDependencies(Fetched fetched) {
    DependencyCheck.Guess sent = guess;
    guess = null;
    listed =
        fetched instanceof Fetched.Found found
            ? path.dependencies.of(key.address(), found, sent)
            : Dependencies.NONE;
    if (fetched instanceof Fetched.Found found && !Watching.accepts(cache, found.entry(), listed)) {
      return completedFuture(Answer.Given.NO);
    }
    if (listed.isEmpty()) {
      return null;
    }
    return isChanging() && listed.parts().stream().anyMatch(part -> hasChanged(part.all()))
        ? completedFuture(Answer.Given.NO)
        : path.dependencies.areCurrent(listed, sent);
  }

  private boolean isChanging() {
    return uncommitted != null || transaction.hasChanges();
  }

  private boolean hasChanged(List<Dependency> all) {
    return transaction.hasChanged(all) || isUncommitted(all);
  }

  private boolean isUncommitted(List<Dependency> all) {
    return uncommitted != null && all.stream().anyMatch(uncommitted);
  }

  private Fetched checked(Fetched fetched, Answer current) {
    if (current instanceof Unavailable why) {
      return why;
    }
    Fetched.Found found = (Fetched.Found) fetched;
    if (path.local != null && (!listed.isEmpty() || current != Answer.Given.YES)) {
      path.local.checked(key.address(), found, current == Answer.Given.YES);
    }
    return current == Answer.Given.YES ? found : new Fetched.Outdated(found);
  }

  private CompletableFuture<Optional<Hit>> thenChecked(
      CompletableFuture<Fetched> read, Function<Fetched, CompletableFuture<Optional<Hit>>> step) {
    return then(read, fetched -> whenChecked(fetched, step));
  }

  private CompletableFuture<Optional<Hit>> whenChecked(
      Fetched fetched, Function<Fetched, CompletableFuture<Optional<Hit>>> step) {
    CompletableFuture<Answer> current = check(fetched);
    return current == null
        ? step.apply(fetched)
        : then(current, answer -> step.apply(checked(fetched, answer)));
  }

  /** Gives up a lease that the caller got before it knew that it needs none. */
  private void withdraw() {
    Asked asked = early;
    early = null;
    if (asked != null) {
      Futures.onValue(
          asked.answer,
          answer -> {
            if (answer instanceof Lease lease && lease.holder() == asked.request.id()) {
              release(lease);
            }
          });
    }
  }

  /** Returns the hit if that ends the read, and otherwise sets {@link #rest}. */
  private Optional<Hit> afterFetch(Fetched fetched, Observer.@Nullable Span span) {
    if (span != null) {
      span.end(fetched instanceof Unavailable);
    }
    if (mayAskEarly() && !(fetched instanceof Unavailable)) {
      path.missRate.note(!(fetched instanceof Fetched.Found));
    }
    if (fetched instanceof Fetched.Found
        || fetched instanceof Fetched.Outdated
        || fetched instanceof Unavailable) {
      withdraw();
    }
    if (use(fetched) instanceof Decoded.Usable usable && fetched instanceof Fetched.Found found) {
      boolean first = !counted && mode != Mode.PEEK;
      Hit hit = count(usable.hit());
      if (first && !role.isBare() && path.refresh.isFor(key, usable.payload(), found.now())) {
        rest = () -> refresh(found, usable);
      } else if (first && audited) {
        rest = () -> audit(found, usable);
      } else {
        return Optional.of(hit);
      }
    } else {
      rest =
          () ->
              unvouched(fetched)
                  .thenCompose(hit -> hit.map(Read::hit).orElseGet(() -> afterMiss(fetched)));
    }
    return Optional.empty();
  }

  private CompletableFuture<Optional<Hit>> afterMiss(Fetched fetched) {
    if (!cache.switches().enabled() && role != Role.PUT_IF_ABSENT) {
      // It has heard of that only since it began.
      switches = cache.switches();
      cache.report.count(CacheEvent.SWITCHED_OFF);
      withdraw();
      return goOn(executor);
    }
    if (fetched == Fetched.Missing.GARBAGE) {
      cache.report.count(CacheEvent.CORRUPT);
    }
    if (fetched instanceof Fetched.Outdated && !counted) {
      cache.report.count(CacheEvent.OUTDATED);
    }
    if (!counted) {
      cache.report.count(fetched instanceof Unavailable ? CacheEvent.ERROR : CacheEvent.MISS);
    }
    cause = Reasons.shownBy(fetched, decoded);
    counted = true;
    if (mode == Mode.PEEK) {
      return completedFuture(
          unfenced(fetched == Unavailable.OUTAGE ? copyByPolicy() : Optional.empty()));
    }
    return fetched instanceof Unavailable why ? withoutLease(why) : acquire();
  }

  /** Decodes a valid entry, and notes it as rejected if this caller cannot use it. */
  private @Nullable Decoded use(Fetched fetched) {
    rejected = null;
    decoded = null;
    if (fetched instanceof Fetched.Found found) {
      decoded = cache.payloads.read(key, found, spec.type(), role.isBare());
      Duration ttl = cache.switches().ttl();
      if (ttl != null
          && decoded instanceof Decoded.Usable usable
          && found.now() - usable.payload().loadedAt() > Lifetimes.micros(ttl)) {
        decoded = new Decoded.Unusable(null, usable.foreign());
      }
      rejected = decoded instanceof Decoded.Usable ? null : Entries.signature(found.entry());
      if (rejected == null && outerLoad != null) {
        outerLoad.hit(found.entry(), listed);
      }
      if (path.futility != null) {
        path.futility.hit(key.address());
      }
    } else if (fetched instanceof Fetched.Outdated old) {
      outdated = !isChanging();
      decoded = new Decoded.Unusable(null, null);
      rejected = Entries.signature(old.found().entry());
    }
    return decoded;
  }

  /**
   * Looks at bytes that another client has put at the plain key. No fence covered their load, so a
   * caller with a loader misses them. A bare one has no other way to the value, and takes them
   * unless a clear or a tag may have been meant for them (P8).
   */
  private CompletableFuture<Optional<Hit>> unvouched(Fetched fetched) {
    Fetched.Loose bytes = fetched.plainBytes();
    sawPlainKey = bytes != null;
    boolean wanted =
        role.isBare() && !key.address().tokens().contains(Namespace.IN_PLACE.allTags());
    if (bytes == null
        || (decoded == null
            ? Vouchers.matching(bytes.entry(), bytes.plain()).isPresent()
            : !(decoded instanceof Decoded.Unmatched))) {
      return completedFuture(Optional.empty());
    }
    CompletableFuture<Answer> uncleared = cache.store.sawForeign(key.address(), bytes, wanted);
    if (!wanted) {
      return completedFuture(Optional.empty());
    }
    return uncleared.thenApplyAsync(
        answer ->
            answer == Answer.Given.YES
                ? unfenced(cache.payloads.decodePlain(bytes.plain(), spec.type()).map(this::count))
                : Optional.empty(),
        executor);
  }

  private Hit count(Hit hit) {
    if (!counted) {
      cache.report.hit(hit.value());
    }
    counted = true;
    return hit;
  }

  /** Reloads a value before it expires: in the background if the cache has a loader that can. */
  private CompletableFuture<Optional<Hit>> refresh(Fetched.Found found, Decoded.Usable usable) {
    if (!path.refresh.canRunInBackground()) {
      return standForRefresh(found, usable);
    }
    path.refresh.inBackground(
        () -> {
          Read detached = path.read(key, spec, DefaultTransaction.NONE, RunningCall.NONE);
          detached.executor = cache.scheduler.background();
          return detached.standForRefresh(found, usable).thenApply(hit -> detached.load);
        });
    return hit(usable.hit());
  }

  /** The lease elects one caller across all instances. Every other gets the present value. */
  private CompletableFuture<Optional<Hit>> standForRefresh(
      Fetched.Found found, Decoded.Usable usable) {
    decoded = usable;
    long hold = cache.leases.refreshMicros(usable.payload().loadMicros());
    LeaseRequest request = cache.leases.forLoad(hold, Entries.signature(found.entry()));
    return then(
        cache.store.acquire(key.address(), request),
        acquired -> {
          if (acquired instanceof Lease lease && lease.holder() == request.id()) {
            Optional<Permit> permit = isTooOld(lease) ? Optional.empty() : admission().ifRoom();
            if (permit.isPresent()) {
              return turn(fill(lease, true), Pressure.NORMAL, permit.get(), CacheEvent.REFRESH);
            }
            release(lease);
          }
          return hit(usable.hit());
        });
  }

  /** Turns a hit into a load whose value is compared with it and not stored. */
  private CompletableFuture<Optional<Hit>> audit(Fetched.Found found, Decoded.Usable usable) {
    // A caller with an old view of the source would take a newer entry for a stale one.
    boolean fit =
        role.waits()
            && !cache.leases.seesBefore(snapshotNanos(), found.now(), usable.payload().loadedAt());
    Optional<Permit> permit = fit ? admission().ifRoom() : Optional.empty();
    if (permit.isEmpty()) {
      return hit(usable.hit());
    }
    Destination comparison = path.audit.comparing(key, spec.type(), usable.hit(), found);
    return turn(comparison, Pressure.NORMAL, permit.get(), CacheEvent.AUDIT);
  }

  // 3. Acquire

  private CompletableFuture<Optional<Hit>> acquire() {
    if (changed && (setbacks > MOST_SETBACKS || cache.shared.journal.covers(key.address()))) {
      return load(Destination.NOWHERE);
    }
    Asked asked = early == null ? ask() : early;
    early = null;
    return then(
        asked.answer,
        answer -> changed ? afterChange(answer) : afterAcquire(asked.request, answer));
  }

  private Asked ask() {
    long waited = awaited == null ? 0 : cache.scheduler.nanos() - waitingSince;
    long hold =
        role.waits() && mode != Mode.FOLLOW && !changed ? cache.leases.holdMicros(waited) : 0;
    LeaseRequest request = cache.leases.forLoad(hold, rejected);
    return new Asked(request, cache.store.acquire(key.address(), request));
  }

  private CompletableFuture<Optional<Hit>> afterAcquire(LeaseRequest request, Acquired acquired) {
    if (acquired instanceof Unavailable why) {
      return withoutLease(why);
    }
    if (acquired instanceof Fetched.Found found) {
      return key.address().plain() == null
          ? whenChecked(found, this::afterRival)
          : thenChecked(cache.store.read(key.address()), this::afterRival);
    }
    Lease lease = (Lease) acquired;
    if (!lease.rejectedStands()) {
      decoded = null;
    }
    if (lease.recovering()) {
      cache.listener.emptied((lease.generationCreated() - lease.clockOffset()) * 1000);
      path.strain.expectBurst();
    }
    boolean granted = lease.holder() == request.id();
    boolean holding = granted && request.holdMicros() > 0;
    if (!granted
        && (request.holdMicros() > 0 || lease.deadline() > lease.timeAt(cache.scheduler.nanos()))) {
      return waitFor(lease);
    }
    return holding && decoded instanceof Decoded.Unmatched
        ? fetchOnceMore(lease)
        : loadUnder(lease, holding);
  }

  /** Another caller has stored an entry since the fetch. */
  private CompletableFuture<Optional<Hit>> afterRival(Fetched fetched) {
    if (fetched instanceof Unavailable why) {
      return withoutLease(why);
    }
    if (use(fetched) instanceof Decoded.Usable usable) {
      return hit(usable.hit());
    }
    return ++setbacks > MOST_SETBACKS ? load(Destination.NOWHERE) : acquire();
  }

  /** The last holder may have written the voucher's bytes between the fetch and now (P4). */
  private CompletableFuture<Optional<Hit>> fetchOnceMore(Lease lease) {
    return thenChecked(
        cache.store.read(key.address()),
        fetched -> {
          if (use(fetched) instanceof Decoded.Usable usable) {
            release(lease);
            return hit(usable.hit());
          }
          return loadUnder(lease, true);
        });
  }

  /** Rejects whatever entry there is, to get at the lease of a key that the transaction changed. */
  private CompletableFuture<Optional<Hit>> afterChange(Acquired acquired) {
    if (acquired instanceof Fetched.Found found) {
      rejected = Entries.signature(found.entry());
      setbacks++;
      return acquire();
    }
    if (acquired instanceof Lease lease) {
      fence = lease;
      return load(fill(lease, false));
    }
    return load(Destination.NOWHERE);
  }

  // 4. Wait

  private CompletableFuture<Optional<Hit>> waitFor(Lease lease) {
    if (!role.waits() || around.holds(lease)) {
      return loadUnder(lease, false);
    }
    if (mode == Mode.CLAIM || mode == Mode.WARM) {
      postponed = mode == Mode.CLAIM;
      return completedFuture(Optional.empty());
    }
    Lease before = awaited;
    if (before == null) {
      waitingSince = cache.scheduler.nanos();
      cache.report.count(CacheEvent.WAIT);
    } else {
      setbacks += before.id() == lease.id() ? lease.failures() - before.failures() : 1;
    }
    long left = admission().patience();
    if (hasExpiredValue() && mode == Mode.SINGLE) {
      left = Math.min(left, waitingSince + softTimeoutNanos() - cache.scheduler.nanos());
      Optional<Hit> expired = left > 0 ? Optional.empty() : afterSoftTimeout();
      if (expired.isPresent()) {
        return completedFuture(expired);
      }
    }
    if (left <= 0 || setbacks >= MOST_SETBACKS || wasVetoed(lease)) {
      return loadUnder(lease, false);
    }
    awaited = lease;
    admission().dropSpare();
    if (leaving != null && path.flights.wasStartedByThisThread(lease)) {
      executor = cache.scheduler.workers();
      leaving.complete(null);
    }
    return then(
        interruptibly(path.flights.await(key.address(), lease, left)),
        end -> afterWait(lease, end));
  }

  private boolean wasVetoed(Lease lease) {
    return awaited != null && awaited.id() == lease.id() && lease.vetoes() > awaited.vetoes();
  }

  private CompletableFuture<Optional<Hit>> afterWait(Lease lease, Flights.Landing landing) {
    if (landing instanceof Flights.Lost lost) {
      return withoutLease(lost.why());
    }
    // A very slow holder's value may have been older than its TTL when this caller came (P7).
    if (landing instanceof Flights.Shared shared
        && shared.payload().expiresAt() > lease.timeAt(waitingSince)) {
      Optional<Hit> copy = decode(shared.payload());
      if (copy.isPresent()) {
        if (outerLoad != null) {
          outerLoad.leased(lease, shared.payload().loadedAt(), true);
        }
        return completedFuture(copy);
      }
    }
    return fetch();
  }

  // 5. Load

  /** {@code holding} says whether others wait for this caller. */
  private CompletableFuture<Optional<Hit>> loadUnder(Lease lease, boolean holding) {
    if (fence == null) {
      cause = cache.missCauses.missed(key, cause, lease);
    }
    fence = lease;
    if (lease.timeAt(cache.scheduler.nanos()) - lease.since()
        < 2 * Scheduler.micros(Window.LONGEST_NANOS)) {
      // The batch that invalidated this key may still be waiting for a copy that the loader reads.
      cache.store.shutWindows(key.address());
    }
    Destination view = sameView(lease);
    Kept earlier = view instanceof SameView same ? same.earlier() : null;
    boolean futile = outdated && path.futility != null && path.futility.skips(key.address());
    if (futile) {
      cache.report.count(CacheEvent.FUTILE);
    } else if (earlier == null && !isTooOld(lease)) {
      return load(fill(lease, holding));
    }
    cache.store.release(
        key.address(), lease.holder(), holding ? Lease.Ending.PASSED : Lease.Ending.UNUSED);
    return useAgain(earlier, view, () -> load(view));
  }

  private Destination sameView(Lease lease) {
    Long snapshot = snapshotNanos();
    return snapshot == null || role == Role.READ_WRITE_TX
        ? Destination.NOWHERE
        : new SameView(cache, key, snapshot, lease.id());
  }

  private CompletableFuture<Optional<Hit>> load(Destination destination) {
    // Another instance's invalidation changes the fence, and counts inside a transaction too (P2).
    return useAgain(
        own != null && fence != null && fenceId().equals(own.fence())
            ? new Kept(own.payload(), own.claims())
            : null,
        destination,
        () -> admit(destination));
  }

  /**
   * Takes an earlier load's value in place of a new load, if what it was built from still stands.
   */
  private CompletableFuture<Optional<Hit>> useAgain(
      @Nullable Kept kept,
      Destination destination,
      Supplier<CompletableFuture<Optional<Hit>>> otherwise) {
    if (kept == null || isOvertakenByCaller(kept.claims())) {
      return otherwise.get();
    }
    return then(
        kept.claims().stillHold(),
        hold -> {
          Optional<Hit> again = hold ? decode(kept) : Optional.empty();
          if (again.isEmpty()) {
            return otherwise.get();
          }
          how = "served what this caller had loaded before";
          tellOuterLoad(destination, cache.scheduler.nanos());
          destination.giveUp(Lease.Ending.PASSED);
          return completedFuture(again);
        });
  }

  private boolean isOvertakenByCaller(Claims claims) {
    BooleanSupplier unchanged = claims.privateWhile();
    if (unchanged == null) {
      return isUncommitted(claims.dependencies());
    }
    Surroundings framework = cache.shared.surroundings;
    return around.isLoading()
        || !unchanged.getAsBoolean()
        || (framework != null && framework.holdsUnflushedChanges());
  }

  private OptionalLong fenceId() {
    return fence == null ? OptionalLong.empty() : OptionalLong.of(fence.id());
  }

  private CompletableFuture<Optional<Hit>> admit(Destination destination) {
    Optional<Permit> permit = tryAdmit(Pressure.NORMAL);
    if (permit.isPresent()) {
      return turn(destination, Pressure.NORMAL, permit.get(), null);
    }
    destination.giveUp(Lease.Ending.PASSED);
    return then(awaitPermit(Pressure.NORMAL), verdict -> lookAgain());
  }

  /** A bulk read takes one permit for all its keys, after the last lookup. */
  private Optional<Permit> tryAdmit(Pressure pressure) {
    return isSingle() ? admission().tryAdmit(pressure) : Optional.of(Permit.NONE);
  }

  private CompletableFuture<Verdict> awaitPermit(Pressure pressure) {
    return admission().await(pressure, key, interruptibly(new CompletableFuture<>()));
  }

  private CompletableFuture<Optional<Hit>> lookAgain() {
    return goOn(executor).whenComplete((hit, failure) -> admission().dropSpare());
  }

  private Fill fill(Lease lease, boolean holding) {
    // Any invalidation since the acquire has ended the lease, so the kept payload is not stale.
    Payload kept = decoded != null && lease.rejectedStands() ? decoded.foreign() : null;
    return new Fill(path, key, lease, holding, kept, sawPlainKey, sameView(lease));
  }

  private CompletableFuture<Optional<Hit>> turn(
      Destination destination, Pressure pressure, Permit permit, @Nullable CacheEvent reason) {
    Load.Origin origin =
        new Load.Origin(cache, key, spec, transaction, fenceId(), changed, skipsStore());
    load = new Load(this, origin, destination, pressure, permit, reason);
    return completedFuture(Optional.empty());
  }

  /** Returns what to serve if the loader fails: the value being refreshed, or an expired one. */
  Optional<Hit> insteadOf(Throwable failure) {
    if (decoded instanceof Decoded.Usable present) {
      cache.report.warnOnce(
          "serves a value that is still within its TTL, because reloading it threw "
              + Futures.rootOf(failure).getClass().getName());
      return Optional.of(present.hit());
    }
    Optional<Hit> stale = expiredValue();
    stale.ifPresent(hit -> degraded(CacheEvent.STALE_SERVE));
    return stale;
  }

  private Optional<Hit> expiredValue() {
    return decoded instanceof Decoded.Unusable unusable && unusable.expired() != null
        ? decode(unusable.expired())
        : Optional.empty();
  }

  /** Says whether it has a value to serve if the load takes longer than {@code soft-timeout}. */
  boolean hasExpiredValue() {
    return cache.settings.softTimeout() != null
        && decoded instanceof Decoded.Unusable unusable
        && unusable.expired() != null;
  }

  long softTimeoutNanos() {
    return Objects.requireNonNull(cache.settings.softTimeout()).toNanos();
  }

  /** The load goes on and may fill, so only the loads around its call are kept from storing. */
  Optional<Hit> afterSoftTimeout() {
    Optional<Hit> stale = expiredValue();
    if (stale.isPresent()) {
      how = "served the expired value after soft-timeout";
      cache.report.count(CacheEvent.SOFT_TIMEOUT);
      cache.report.warnOnce(
          "serves expired values, because a load takes longer than its soft-timeout.");
      around.distrustAround(this);
    }
    return stale;
  }

  // 6. Without a lease

  private CompletableFuture<Optional<Hit>> withoutLease(Unavailable why) {
    if (mode == Mode.WARM) {
      postponed = true;
      return completedFuture(Optional.empty());
    }
    cause = cache.missCauses.gotNoLease(key, why);
    Pressure pressure = admission().pressureOf(why);
    if (why == Unavailable.OUTAGE) {
      path.strain.expectBurst();
      Optional<Hit> copy = copyByPolicy();
      OnOutage policy = role.isBare() ? OnOutage.LOAD : cache.settings.onOutage();
      if (copy.isPresent() || policy == OnOutage.FALLBACK) {
        return hit(copy.orElseGet(this::overloaded));
      }
      if (policy == OnOutage.FAIL) {
        throw refusal("Redis is unavailable, and on-outage is 'fail'.");
      }
    }
    Optional<Permit> permit = tryAdmit(pressure);
    return permit.isPresent()
        ? turn(Destination.NOWHERE, pressure, permit.get(), CacheEvent.DEGRADED_LOAD)
        : queue(pressure);
  }

  /** Callers that queue for one key share the load of the first of them. */
  private CompletableFuture<Optional<Hit>> queue(Pressure pressure) {
    Followers followers = new Followers();
    // A caller with a snapshot may load what the source held before the others arrived.
    boolean canLead = role == Role.NORMAL && snapshotNanos() == null;
    Followers ahead = canLead ? path.queued.putIfAbsent(key, followers) : path.queued.get(key);
    if (ahead == null || !role.waits()) {
      return lead(pressure, followers);
    }
    cache.report.count(CacheEvent.WAIT);
    return then(
        interruptibly(
            cache.scheduler.within(admission().patience(), ahead.value, Optional.empty())),
        shared ->
            unfenced(shared.flatMap(this::decode))
                .map(Read::hit)
                .orElseGet(() -> lead(pressure, followers)));
  }

  private CompletableFuture<Optional<Hit>> lead(Pressure pressure, Followers followers) {
    CompletableFuture<Verdict> waited =
        awaitPermit(pressure)
            .whenComplete(
                (verdict, failure) -> {
                  // The load starts now, so no later caller may follow it.
                  path.queued.remove(key, followers);
                  if (failure != null || verdict == Verdict.REFUSED) {
                    followers.giveUp(Lease.Ending.PASSED);
                  }
                });
    return then(
        waited,
        verdict ->
            verdict == Verdict.REFUSED
                ? hit(overloaded())
                : afterQueue(verdict, pressure, followers));
  }

  private CompletableFuture<Optional<Hit>> afterQueue(
      Verdict verdict, Pressure pressure, Followers followers) {
    Optional<Permit> permit = verdict == Verdict.LOAD ? tryAdmit(pressure) : Optional.empty();
    if (permit.isPresent()) {
      return turn(followers, pressure, permit.get(), CacheEvent.DEGRADED_LOAD);
    }
    followers.giveUp(Lease.Ending.PASSED);
    return lookAgain();
  }

  /** Returns the outage copy, unless the cache prefers the source while that has room. */
  private Optional<Hit> copyByPolicy() {
    return cache.settings.onOutage() == OnOutage.LOAD ? Optional.empty() : outageCopy();
  }

  private Optional<Hit> outageCopy() {
    Optional<Hit> copy =
        path.local == null || goesPastEntry()
            ? Optional.empty()
            : path.local.outageCopy(key, spec.type(), isChanging());
    copy.ifPresent(hit -> degraded(CacheEvent.OUTAGE_COPY));
    return copy;
  }

  /** Answers a call that must not reach the source, or refuses it. */
  Hit overloaded() {
    Optional<Hit> copy = outageCopy();
    if (copy.isPresent()) {
      return copy.get();
    }
    var fallback = cache.spec.hooks().fallback();
    if (fallback == null || changed || around.isBypassing()) {
      throw refusal(
          "Redis is unavailable, and the %d loads that max-loads-degraded allows stayed busy. Give the cache a fallback or an outage copy, or raise the limit if the source has room."
              .formatted(cache.spec.degradedLimit().limit()));
    }
    degraded(CacheEvent.FALLBACK);
    return new Hit(fallback.apply(key.user()));
  }

  private SourceOverloadedException refusal(String causeAndFix) {
    degraded(CacheEvent.REFUSAL);
    cache.trace.tell(key, whyNoHit() + ", refused");
    return new SourceOverloadedException(cache.settings.name(), causeAndFix, RETRY_AFTER);
  }

  /** What a loader builds from such an answer would outlast the trouble, so it is not stored. */
  private void degraded(CacheEvent event) {
    how = event == CacheEvent.FALLBACK ? "served the fallback" : "served the last good value";
    cache.report.count(event);
    around.distrust();
  }

  // What the steps share, and what a load needs to know of its read

  private <T> CompletableFuture<Optional<Hit>> then(
      CompletableFuture<T> future, Function<T, CompletableFuture<Optional<Hit>>> step) {
    return future.thenComposeAsync(step, executor);
  }

  private <T> CompletableFuture<T> interruptibly(CompletableFuture<T> wait) {
    return executor instanceof CallerThread thread ? thread.interruptibly(wait) : wait;
  }

  private Admission admission() {
    admission = admission == null ? new Admission(path, role, around) : admission;
    return admission;
  }

  private static CompletableFuture<Optional<Hit>> hit(Hit hit) {
    return completedFuture(Optional.of(hit));
  }

  private Optional<Hit> decode(Payload payload) {
    return cache.payloads.decode(key, payload, spec.type());
  }

  private Optional<Hit> decode(Kept kept) {
    if (outerLoad != null) {
      outerLoad.gathering().inherit(kept.claims());
    }
    return decode(kept.payload());
  }

  /** Tells the load around this read of a value that the source gave at this time. */
  void tellOuterLoad(Destination destination, long readAtNanos) {
    Lease lease = destination.lease() == null ? fence : destination.lease();
    if (outerLoad != null && lease != null) {
      outerLoad.leased(lease, lease.timeAt(readAtNanos), !changed && destination.lease() != null);
    } else if (outerLoad != null) {
      outerLoad.unfenced(snapshotNanos());
    }
  }

  private Optional<Hit> unfenced(Optional<Hit> outcome) {
    if (outerLoad != null) {
      outerLoad.unfenced(snapshotNanos());
    }
    return outcome;
  }

  private void release(Lease lease) {
    cache.store.release(key.address(), lease.holder(), Lease.Ending.PASSED);
  }

  private boolean isTooOld(Lease lease) {
    return cache.leases.isTooOld(snapshotNanos(), lease);
  }

  private boolean skipsStore() {
    return !key.isCacheable() || around.isBypassing() || wasOff();
  }

  boolean wasOff() {
    return !switches.enabled();
  }

  private boolean goesPastEntry() {
    return changed || skipsStore();
  }

  /** A value that has no source cannot come from an old snapshot of it. */
  @Nullable Long snapshotNanos() {
    return spec.sourceless() ? null : transaction.snapshotNanos();
  }

  Strain strain() {
    return path.strain;
  }

  boolean isSingle() {
    return mode == Mode.SINGLE;
  }

  CacheKey key() {
    return key;
  }

  /** Returns the load that a lookup without a hit has ended in. */
  public Load load() {
    return Objects.requireNonNull(load);
  }

  public Optional<Load> loadIfAny() {
    return Optional.ofNullable(load);
  }

  /** Says whether a bulk read should come back to this key in another round. */
  boolean isPostponed() {
    return postponed;
  }
}
