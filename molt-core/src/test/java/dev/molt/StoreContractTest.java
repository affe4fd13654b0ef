package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Store;
import dev.molt.testkit.HostedRedis;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What the read path relies on in every store. */
@ParameterizedClass
@MethodSource("stores")
class StoreContractTest {
  private static HostedRedis hosted;
  private static final long MINUTE = 60_000_000;

  private final Fleet fleet;
  private final Store store;
  private final Name generation;
  private final Name tag;
  private final Address address;
  private long nextId = 1;

  static Stream<Object> stores() {
    return Stream.concat(Stream.of(Backend.values()), Hosted.fit());
  }

  @BeforeParameterizedClassInvocation
  static void startProxy(Object kind) {
    hosted = kind instanceof Hosted profile ? profile.start() : null;
  }

  @AfterParameterizedClassInvocation
  static void stopProxy() {
    if (hosted != null) {
      hosted.close();
    }
  }

  StoreContractTest(Object kind) {
    fleet = new Fleet(kind instanceof Backend backend ? backend.url() : hosted.url());
    store = Fleet.store(fleet.instance());
    Namespace namespace = Namespace.of(null, fleet.service);
    generation = namespace.generation("c");
    tag = namespace.tag("t");
    address = new Address(7, namespace.entry("c", "", "k"), List.of(generation, tag), null);
  }

  @AfterEach
  void stop() {
    fleet.close();
  }

  private Acquired acquire(long hold, byte[] rejected, boolean fresh) {
    return store
        .acquire(address, new LeaseRequest(nextId++, hold, 60_000, rejected, fresh, false))
        .join();
  }

  private Lease lease() {
    return (Lease) acquire(MINUTE, null, false);
  }

  private static long inAMinute(Lease lease) {
    return lease.timeAt(System.nanoTime()) + MINUTE;
  }

  private static byte[] entry(Lease lease, int value) {
    Payload payload = new Payload(value, 0, 0, 1, (short) 0, 0, 0, new byte[] {(byte) value}, 0, 1);
    return Entries.write(lease.stamp(), List.of(payload));
  }

  private Answer fill(Lease lease, int value) {
    return store.fill(address, lease, Content.of(entry(lease, value), inAMinute(lease))).join();
  }

  private Fetched read() {
    return store.read(address).join();
  }

  private List<Invalidation> invalidations() {
    return List.of(
        Invalidation.evict(address),
        Invalidation.renew(generation, Stripes.ALL),
        Invalidation.drop(generation, Stripes.only(7), generation),
        Invalidation.drop(tag, Stripes.ALL, generation));
  }

  @Test
  void theFirstRequestHoldsTheLeaseAndItsFillEndsIt() {
    Lease first = lease();
    Lease second = lease();
    assertThat(List.of(first.holder(), second.holder(), second.id())).containsOnly(1L);
    assertThat(first.recovering()).isTrue();
    assertThat(store.isHeld(address, second).join()).isEqualTo(Answer.Given.YES);
    assertThat(fill(first, 1)).isEqualTo(Answer.Given.YES);
    assertThat(fill(second, 2)).isEqualTo(Answer.Given.NO);
    assertThat(store.isHeld(address, second).join()).isEqualTo(Answer.Given.NO);
    assertThat(((Fetched.Found) read()).entry()).isEqualTo(entry(first, 1));
  }

  @Test
  void acquireReturnsAValidEntryUnlessItIsTheRejectedOne() {
    Lease lease = lease();
    fill(lease, 1);
    assertThat(acquire(MINUTE, null, false)).isInstanceOf(Fetched.Found.class);
    assertThat(acquire(MINUTE, Entries.signature(entry(lease, 2)), false))
        .isInstanceOf(Fetched.Found.class);
    assertThat(
            ((Lease) acquire(MINUTE, Entries.signature(entry(lease, 1)), false)).rejectedStands())
        .isTrue();
  }

  @Test
  void aReleasedLeaseIsTakenOverUnderItsIdAndCountsWhy() {
    Lease first = lease();
    store.release(address, 999, Lease.Ending.FAILED);
    assertThat(lease().holder()).isEqualTo(first.holder());
    store.release(address, first.holder(), Lease.Ending.FAILED);
    assertThat(((Lease) acquire(0, null, false)).holder()).isEqualTo(first.holder());
    Lease second = lease();
    store.release(address, second.holder(), Lease.Ending.VETOED);
    Lease third = lease();
    assertThat(third.id()).isEqualTo(first.id());
    assertThat(third.holder()).isNotIn(first.holder(), second.holder());
    assertThat(List.of(third.failures(), third.vetoes())).containsOnly(1);
    assertThat(fill(first, 1)).isEqualTo(Answer.Given.YES);
  }

  @Test
  void everyInvalidationHidesTheEntryEndsTheLeaseAndMovesSince() {
    for (Invalidation invalidation : invalidations()) {
      Lease before = lease();
      fill(before, 1);
      Lease refreshing = (Lease) acquire(MINUTE, Entries.signature(entry(before, 1)), false);
      long earlier = refreshing.timeAt(System.nanoTime());
      assertThat(store.invalidate(invalidation).join().failed()).isZero();
      assertThat(read()).isEqualTo(Fetched.Missing.NONE);
      Lease after = lease();
      assertThat(after.id()).isNotEqualTo(refreshing.id());
      assertThat(after.since()).isGreaterThanOrEqualTo(earlier);
      assertThat(fill(refreshing, 2)).isEqualTo(Answer.Given.NO);
      assertThat(Invalidation.fromText(invalidation.toText())).isEqualTo(invalidation);
    }
  }

  @Test
  void aFillWhoseTimeHasRunOutStoresNothing() {
    Lease lease = lease();
    assertThat(store.fill(address, lease, Content.of(entry(lease, 1), lease.since() - 1)).join())
        .isEqualTo(Answer.Given.NO);
    assertThat(read()).isEqualTo(Fetched.Missing.NONE);
  }

  @Test
  void aPutStoresUnderItsOwnLeaseAndEvictsUnderAnother() {
    Lease first = (Lease) acquire(0, null, true);
    Lease second = (Lease) acquire(0, null, true);
    assertThat(
            store
                .put(
                    address,
                    second,
                    Content.of(entry(second, 2), inAMinute(second)),
                    Contest.FENCED)
                .join()
                .answer())
        .isEqualTo(Answer.Given.YES);
    assertThat(read()).isInstanceOf(Fetched.Found.class);
    assertThat(
            store
                .put(address, first, Content.of(entry(first, 1), inAMinute(first)), Contest.FENCED)
                .join()
                .answer())
        .isEqualTo(Answer.Given.NO);
    assertThat(read()).isEqualTo(Fetched.Missing.NONE);
  }

  @Test
  void keepingAGenerationLeavesItsEntriesValid() {
    fill(lease(), 1);
    store.keep(generation).join();
    assertThat(read()).isInstanceOf(Fetched.Found.class);
  }
}
