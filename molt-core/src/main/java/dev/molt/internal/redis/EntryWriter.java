package dev.molt.internal.redis;

import static dev.molt.internal.redis.RedisStore.bytesOf;
import static dev.molt.internal.redis.Router.Purpose.READ;
import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Witness;
import dev.molt.internal.store.Written;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends fills and puts. One script checks the fence and writes the entry and its plain key.
 *
 * <p>Where keys lie apart, the plain key is in another slot. There a write first sets a guard
 * beside the plain key, then passes the fence, and then sets the bytes if the guard is still its
 * own. An evict ends the lease before it unlinks the guard, so no write that it overtakes leaves
 * its bytes (P2).
 */
final class EntryWriter {
  private static final long GUARD_MILLIS = 10_000;
  private static final int MOST_ATTEMPTS = 20;
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int COMPACT_FILL_ARGUMENTS = 3;
  private static final int FILL_ARGUMENTS = 7;
  private static final long STORED = 1;
  private static final long START_AGAIN = -1;

  private final Router router;
  private final Scheduler scheduler;

  EntryWriter(Router router, Scheduler scheduler) {
    this.router = router;
    this.scheduler = scheduler;
  }

  /** Takes no contest for a fill. */
  CompletableFuture<Written> write(
      Address address, Lease lease, Content content, @Nullable Contest contest) {
    Write write = new Write(address, lease, content, contest);
    PlainKey plain = content.action() == Content.Plain.KEEP ? null : address.plain();
    CompletableFuture<Answer> answer =
        plain != null && router.isApart()
            ? write.guarded(plain, MOST_ATTEMPTS)
            : write.entry(plain, plain == null ? "NONE" : "HERE").thenApply(EntryWriter::answer);
    return answer.handle(
        (given, failure) ->
            new Written(failure == null ? given : router.outcome(failure), write.waitNanos));
  }

  private static Answer answer(long outcome) {
    return Answer.Given.of(outcome == STORED);
  }

  static List<Object> keys(Address address) {
    List<Object> keys = new ArrayList<>(address.tokens().size() + 3);
    keys.add(address.entryKey());
    keys.add(address.leaseKey());
    for (int i = 0; i < address.tokens().size(); i++) {
      keys.add(address.tokenKey(i));
    }
    return keys;
  }

  private final class Write {
    private final Address address;
    private final Lease lease;
    private final Content content;
    private final Router.Purpose purpose;
    private final String rule;
    private final Object bytes;
    private volatile long waitNanos;

    Write(Address address, Lease lease, Content content, @Nullable Contest contest) {
      this.address = address;
      this.lease = lease;
      this.content = content;
      purpose = contest == null ? READ : WRITE;
      rule = contest == null ? "FILL" : contest.name();
      bytes = Objects.requireNonNullElse(content.plain(), "");
    }

    /** Runs {@code fill.lua} or {@code put.lua}, with the plain key if that is given. */
    CompletableFuture<Long> entry(@Nullable PlainKey plain, String where) {
      List<Object> keys = keys(address);
      if (plain != null) {
        keys.add(plain);
      }
      if (purpose == WRITE) {
        keys.add(address.generation().marks().in(address.stripe()));
        keys.add(address.entry().holds().in(address.stripe()));
        keys.add(address.entry().alarm().in(address.stripe()));
      }
      Object[] all = {
        bytesOf(lease.id()),
        content.entry(),
        content.keepUntil(),
        where,
        content.action(),
        plain == null ? "" : bytes,
        content.condition(),
        rule,
        Entries.valueAt(content.entry()) + 1,
        Store.AFTER_MISS_MILLIS,
        Holding.hashOf(address.entry())
      };
      // Each argument costs Redis time, and the commonest writes need only the first few.
      int ofFill = address.plain() == null ? COMPACT_FILL_ARGUMENTS : FILL_ARGUMENTS;
      Object[] arguments = purpose == READ ? Arrays.copyOf(all, ofFill) : all;
      Script script = purpose == READ ? Script.FILL : Script.PUT;
      Router.Step<List<Object>> step =
          (node, session) ->
              router.witnessed(session, purpose, script, keys, this::tell, arguments);

      return router
          .run(Primaries.slotOf(address.stripe()), purpose, step)
          .thenApply(reply -> Request.number(reply.get(1)));
    }

    private void tell(List<Object> reply) {
      if (purpose == WRITE) {
        waitNanos = Math.max(waitNanos, Holding.waitIn(reply));
      }
      Witness witness = address.witness();
      if (witness != null && Request.number(reply.get(1)) == STORED) {
        long now = Request.number(reply.get(0));
        witness.saw(address, new Fetched.Found(content.entry(), content.plain(), now), null);
      }
    }

    CompletableFuture<Answer> guarded(PlainKey plain, int attempts) {
      long startNanos = scheduler.nanos();
      byte[] guard = router.guardOf(plain);
      byte[] id = bytesOf(scheduler.newId());
      return router
          .send(Primaries.slotOf(plain), purpose, CommandType.SET, guard, id, "PX", GUARD_MILLIS)
          .thenCompose(guarded -> entry(null, "ELSEWHERE"))
          .thenCompose(vouched -> place(List.of(plain, guard), id, vouched))
          .thenCompose(
              outcome -> {
                if (outcome != START_AGAIN) {
                  return completedFuture(answer(outcome));
                }
                return attempts > 1
                    ? pause(startNanos).thenCompose(over -> guarded(plain, attempts - 1))
                    : completedFuture(Unavailable.DECLINED);
              });
    }

    /** Racing puts that all started again at once would take each other's guards again. */
    private CompletableFuture<Boolean> pause(long attemptStart) {
      long nanos = (long) (scheduler.random() * 4 * (scheduler.nanos() - attemptStart));
      return scheduler.within(Math.min(nanos, LONGEST_PAUSE), new CompletableFuture<>(), true);
    }

    private CompletableFuture<Long> place(List<Object> keys, byte[] id, long vouched) {
      long life = Math.max(1, (content.keepUntil() - lease.timeAt(scheduler.nanos())) / 1000);
      Object[] arguments = {id, vouched, rule, content.action(), bytes, life, content.condition()};
      CompletableFuture<Long> placed =
          router
              .script(purpose, Script.PLACE, keys, arguments)
              .thenApply(reply -> Request.number(reply.get(1)));
      if (purpose == WRITE
          || vouched != STORED
          || content.condition() == Content.Condition.KEEPING_LEASE) {
        return placed;
      }
      return placed.thenCompose(
          outcome ->
              router
                  .script(READ, Script.CLAIM, List.of(address.leaseKey()), bytesOf(lease.id()), 0)
                  .handle((ended, failure) -> outcome));
    }
  }
}
