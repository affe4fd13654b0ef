package dev.molt.torture.app;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Voucher;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Written;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The real Redis store with one safeguard undone from outside. */
final class WeakenedStore extends ForwardingStore {
  private final Scheduler scheduler;
  private final Subject subject;
  private final Map<String, byte[]> lastVouched = new ConcurrentHashMap<>();

  WeakenedStore(Store real, Scheduler scheduler, Subject subject) {
    super(real);
    this.scheduler = scheduler;
    this.subject = subject;
  }

  private Address weakened(Address address) {
    List<Name> tokens =
        address.tokens().stream()
            .filter(
                token ->
                    token.equals(address.generation())
                        || isHistory(address, token)
                        || isKept(token))
            .toList();
    return new Address(
        address.stripe(),
        address.entry(),
        address.entryKey(),
        tokens,
        address.plain(),
        address.witness());
  }

  private Claim weakened(Claim claim) {
    return subject == (claim.on().isEntry() ? Subject.NO_ENTRY_CLAIMS : Subject.NO_TAG_CLAIMS)
        ? Claim.byId(claim.on(), claim.id(), claim.sinceNanos())
        : claim;
  }

  private boolean isHistory(Address address, Name token) {
    return address.plain() != null && historyOf(address.plain()).equals(Optional.of(token));
  }

  private boolean isKept(Name token) {
    return subject
        != (Prefix.ofToken(token).isPresent() ? Subject.NO_PREFIX_TOKENS : Subject.NO_TAG_TOKENS);
  }

  @Override
  public CompletableFuture<Fetched> read(Address address) {
    return real.read(weakened(address))
        .thenApply(
            read ->
                subject == Subject.NO_BYTE_CHECK && read instanceof Fetched.Found found
                    ? withVouchedBytes(address, found)
                    : read);
  }

  /** Answers as if the plain key still held the bytes that last matched its voucher. */
  private Fetched withVouchedBytes(Address address, Fetched.Found found) {
    byte[] plain = found.plain();
    if (plain != null && Voucher.read(found.entry()).filter(it -> it.isFor(plain)).isPresent()) {
      lastVouched.put(address.entryKey(), plain);
    }
    return new Fetched.Found(found.entry(), lastVouched.get(address.entryKey()), found.now());
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    return real.acquire(weakened(address), request)
        .thenApply(
            acquired ->
                subject == Subject.NO_MARKS && acquired instanceof Lease lease
                    ? unmarked(lease)
                    : acquired);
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
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    if (subject == Subject.NO_TTL_FROM_READ) {
      return real.fill(address, lease, loadedNow(lease, content));
    }
    return under(
        Subject.NO_FILL_FENCE, address, lease, own -> real.fill(weakened(address), own, content));
  }

  private Content loadedNow(Lease lease, Content content) {
    long now = lease.timeAt(scheduler.nanos());
    Voucher voucher = Voucher.read(content.entry()).orElse(null);
    if (voucher == null) {
      Payload late = Entries.payloads(content.entry()).get(0).timed(now, 0);
      return Content.of(Entries.write(lease.stamp(), List.of(late)), late.expiresAt());
    }
    long expiresAt = now + voucher.expiresAt() - voucher.loadedAt();
    Voucher late =
        new Voucher(
            now,
            expiresAt,
            0,
            voucher.put(),
            voucher.hash(),
            voucher.readers(),
            voucher.dependencies());
    return new Content(
        late.toBytes(lease.stamp()),
        expiresAt,
        content.action(),
        content.plain(),
        content.condition());
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    return under(
            Subject.NO_PUT_FENCE,
            address,
            lease,
            own -> real.put(weakened(address), own, content, contest))
        .thenApply(
            written -> subject == Subject.NO_WAIT ? new Written(written.answer(), 0) : written);
  }

  /** A lease that is taken at the last moment fences nothing. */
  private <T> CompletableFuture<T> under(
      Subject unfenced, Address address, Lease lease, Function<Lease, CompletableFuture<T>> write) {
    CompletableFuture<? extends Acquired> taken =
        subject == unfenced
            ? real.acquire(
                address, new LeaseRequest(scheduler.newId(), 0, 60_000, null, true, false))
            : completedFuture(lease);
    return taken.thenCompose(own -> write.apply(own instanceof Lease fresh ? fresh : lease));
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    return real.invalidate(invalidation)
        .thenApply(
            result ->
                new Invalidation.Result(
                    subject == Subject.NO_JOURNAL ? 0 : result.failed(),
                    result.wasPresent(),
                    subject == Subject.NO_WAIT ? 0 : result.waitNanos()));
  }

  @Override
  public void track(Tracker tracker) {
    real.track(
        subject == Subject.NO_TRACKING
            ? new Deaf()
            : subject == Subject.NO_ANCHOR_TRACKING ? new DeafToAnchors(tracker) : tracker);
  }

  @Override
  public CompletableFuture<Answer> areCurrent(Dependencies.Part dependencies) {
    return subject == Subject.NO_DEPENDENCY_CHECK
        ? completedFuture(Answer.Given.YES)
        : real.areCurrent(dependencies);
  }

  @Override
  public CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis) {
    return real.settle(claims.stream().map(this::weakened).toList(), lifeMillis);
  }

  private record DeafToAnchors(Tracker real) implements Tracker {
    @Override
    public void changed(String key) {
      if (!key.contains("}:l:")) {
        real.changed(key);
      }
    }

    @Override
    public void plainKeyChanged(String voucherKey) {
      real.plainKeyChanged(voucherKey);
    }

    @Override
    public void tokenIs(String key, long id, Window window) {
      real.tokenIs(key, id, window);
    }
  }

  private static final class Deaf implements Tracker {
    @Override
    public void changed(String key) {}

    @Override
    public void plainKeyChanged(String voucherKey) {}

    @Override
    public void tokenIs(String key, long id, Window window) {}
  }

  @Override
  public String describe() {
    return real.describe() + " as " + subject;
  }
}
