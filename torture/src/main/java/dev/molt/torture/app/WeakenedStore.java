package dev.molt.torture.app;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Read;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.spi.StoreStats;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The real Redis store with one safeguard undone from outside. */
final class WeakenedStore implements Store {
  private final Store real;
  private final Scheduler scheduler;
  private final Subject subject;

  WeakenedStore(Store real, Scheduler scheduler, Subject subject) {
    this.real = real;
    this.scheduler = scheduler;
    this.subject = subject;
  }

  private Address weakened(Address address) {
    return subject == Subject.NO_TAG_TOKENS
        ? new Address(
            address.stripe(), address.entry(), List.of(address.generation()), address.witness())
        : address;
  }

  @Override
  public CompletableFuture<Read> read(Address address) {
    return real.read(weakened(address));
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
      Payload late =
          Entries.payloads(content.entry()).get(0).timed(lease.timeAt(scheduler.nanos()), 0);
      return real.fill(
          address,
          lease,
          Content.of(Entries.write(lease.stamp(), List.of(late)), late.expiresAt()));
    }
    return under(
        Subject.NO_FILL_FENCE, address, lease, own -> real.fill(weakened(address), own, content));
  }

  @Override
  public CompletableFuture<Answer> put(
      Address address, Lease lease, Content content, Contest contest) {
    return under(
        Subject.NO_PUT_FENCE,
        address,
        lease,
        own -> real.put(weakened(address), own, content, contest));
  }

  /** A lease that is taken at the last moment fences nothing. */
  private CompletableFuture<Answer> under(
      Subject unfenced,
      Address address,
      Lease lease,
      Function<Lease, CompletableFuture<Answer>> write) {
    CompletableFuture<? extends Acquired> taken =
        subject == unfenced
            ? real.acquire(address, new LeaseRequest(scheduler.newId(), 0, 60_000, null, true))
            : completedFuture(lease);
    return taken.thenCompose(own -> write.apply(own instanceof Lease fresh ? fresh : lease));
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    return real.invalidate(invalidation)
        .thenApply(result -> subject == Subject.NO_JOURNAL ? Invalidation.Result.DONE : result);
  }

  @Override
  public void track(Tracker tracker) {
    real.track(subject == Subject.NO_TRACKING ? new Deaf() : tracker);
  }

  private static final class Deaf implements Tracker {
    @Override
    public boolean changed(String key) {
      return false;
    }

    @Override
    public void tokenIs(String key, OptionalLong id) {}
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease lease) {
    return real.isHeld(address, lease);
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    real.release(address, holder, ending);
  }

  @Override
  public CompletableFuture<?> keep(Name generation) {
    return real.keep(generation);
  }

  @Override
  public boolean canReach(Invalidation invalidation) {
    return real.canReach(invalidation);
  }

  @Override
  public long trackingEpoch(Address address, long nowNanos) {
    return real.trackingEpoch(address, nowNanos);
  }

  @Override
  public boolean isOpen() {
    return real.isOpen();
  }

  @Override
  public String describe() {
    return real.describe() + " as " + subject;
  }

  @Override
  public boolean isHealthy() {
    return real.isHealthy();
  }

  @Override
  public List<StoreStats.Node> nodes() {
    return real.nodes();
  }

  @Override
  public void close() {
    real.close();
  }
}
