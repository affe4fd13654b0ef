package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;
import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends invalidations and keep-alives: one command, or one a stripe where keys lie apart. */
final class Invalidator {
  private final Router router;

  private final Sharing sharing;
  private final Scheduler scheduler;

  Invalidator(Router router, Sharing sharing, Scheduler scheduler) {
    this.router = router;

    this.sharing = sharing;
    this.scheduler = scheduler;
  }

  boolean canReach(Invalidation invalidation) {
    if (invalidation.kind() == Invalidation.Kind.FOREIGN) {
      return router.session(Primaries.slotOf(invalidation.name().tail()), WRITE) != null;
    }
    for (long rest = invalidation.stripes(); rest != 0; rest &= rest - 1) {
      if (router.session(slotOf(rest), WRITE) != null) {
        return true;
      }
    }
    return false;
  }

  CompletableFuture<Result> send(Invalidation invalidation) {
    if (!canReach(invalidation)) {
      return completedFuture(Result.failedIn(invalidation.stripes()));
    }
    CompletableFuture<Result> sent =
        invalidation.markedStripe() == 0
                || Long.bitCount(invalidation.stripes()) == 1
                || !router.isApart()
            ? sendAll(invalidation, invalidation.markedStripe())
            : markLast(invalidation);
    return invalidation.sweptPrefix().map(prefix -> noted(prefix, invalidation, sent)).orElse(sent);
  }

  private CompletableFuture<Result> sendAll(Invalidation invalidation, long marked) {
    return bySlot(
        invalidation.stripes() | marked,
        stripes -> sendToSlot(invalidation.in(stripes), stripes & marked));
  }

  /**
   * A wide dependency goes by the mark alone, so that must be later than every read of a token that
   * has gone. Where the stripes are dropped one by one, the marked one is therefore sent again.
   */
  private CompletableFuture<Result> markLast(Invalidation drop) {
    long marked = drop.markedStripe();
    return sendAll(drop, marked)
        .thenCompose(
            all ->
                all.failed() == 0
                    ? sendAll(drop.in(marked), marked).thenApply(all::and)
                    : completedFuture(all.and(Result.failedIn(marked))));
  }

  /** A clear is acknowledged only with its note. Keeping one stripe owed has both sent again. */
  private CompletableFuture<Result> noted(
      Prefix prefix, Invalidation clear, CompletableFuture<Result> sent) {
    Result failed = Result.failedIn(Long.lowestOneBit(clear.stripes()));
    return sent.thenCombine(
        sharing
            .cleared(prefix, sent)
            .handle((done, failure) -> failure == null ? Result.DONE : failed),
        Result::and);
  }

  /** It replaces the tokens that it does not trust, so it waits until their server may be read. */
  CompletableFuture<Result> keepAlive(Name generation, long stripes) {
    return bySlot(
        stripes,
        some ->
            router.session(slotOf(some), READ) == null
                ? completedFuture(Result.failedIn(some))
                : renew(generation, some));
  }

  private CompletableFuture<Result> bySlot(
      long stripes, LongFunction<CompletableFuture<Result>> step) {
    List<CompletableFuture<Result>> all = new ArrayList<>(1);
    for (long rest = stripes; rest != 0; ) {
      long some = router.isApart() ? Long.lowestOneBit(rest) : rest;
      rest &= ~some;
      all.add(step.apply(some).exceptionally(failure -> failed(some, failure)));
    }
    return Result.ofAll(all);
  }

  private Result failed(long stripes, Throwable failure) {
    var unused = router.outcome(failure);
    return Result.failedIn(stripes);
  }

  private CompletableFuture<Result> sendToSlot(Invalidation invalidation, long marked) {
    boolean apart = router.isApart();
    Name name = invalidation.name();
    return switch (invalidation.kind()) {
      case EVICT ->
          thenUnlinkPlain(
              orUnlink(evict(invalidation, apart), invalidation, invalidation.parent()),
              apart ? invalidation.plain() : null);
      case RENEW, DROP ->
          orUnlink(
              drop(invalidation, marked), invalidation, marked == 0 ? name : invalidation.parent());
      case FOREIGN -> router.unlink(name.tail()).thenApply(reply -> Result.DONE);
    };
  }

  /**
   * While a slot migrates only one-key commands work, and deleting a token is always enough. A mark
   * cannot be set then, so the parent goes in its place. Nor can the record of holds be read.
   */
  private CompletableFuture<Result> orUnlink(
      CompletableFuture<Result> attempt, Invalidation invalidation, Name token) {
    return attempt.exceptionallyCompose(
        failure ->
            Failure.of(failure).isMigration()
                ? router
                    .unlink(token.in(invalidation.stripe()))
                    .thenApply(reply -> Result.after(Window.LONGEST_NANOS))
                : failedFuture(failure));
  }

  private CompletableFuture<Result> evict(Invalidation evict, boolean apart) {
    int stripe = evict.stripe();
    List<Object> keys =
        new ArrayList<>(
            List.of(
                evict.name().in(stripe),
                evict.name().lease().in(stripe),
                evict.parent().in(stripe),
                evict.parent().marks().in(stripe),
                evict.name().holds().in(stripe),
                evict.name().alarm().in(stripe)));
    PlainKey plain = evict.plain();
    if (plain != null && !apart) {
      keys.add(plain);
    }
    return router
        .script(
            WRITE, Script.EVICT, keys, plain != null && apart ? 1 : 0, Holding.hashOf(evict.name()))
        .thenApply(
            reply -> new Result(0, Request.number(reply.get(1)) == 1, Holding.waitIn(reply)));
  }

  /** Where keys lie apart, the plain key goes after the lease, so that no fill can set it again. */
  private CompletableFuture<Result> thenUnlinkPlain(
      CompletableFuture<Result> evicted, @Nullable PlainKey plain) {
    if (plain == null) {
      return evicted;
    }
    return evicted.thenCompose(
        result ->
            router
                .unlink(router.guardOf(plain))
                .thenCombine(router.unlink(plain), (guard, value) -> result));
  }

  private CompletableFuture<Result> renew(Name generation, long stripes) {
    return router
        .script(
            WRITE, Script.RENEW, keys(stripes, generation), newId(), Store.GENERATION_LIFE_MILLIS)
        .thenApply(reply -> Result.DONE);
  }

  private CompletableFuture<Result> drop(Invalidation token, long marked) {
    Name name = token.name();
    Object[] arguments =
        token.kind() == Invalidation.Kind.RENEW
            ? new Object[] {Holding.hashOf(name), Store.GENERATION_LIFE_MILLIS, newId()}
            : new Object[] {Holding.hashOf(name), Store.MARKS_MILLIS};
    List<String> keys = new ArrayList<>();
    for (Name each : List.of(name, name.holds(), name.alarm())) {
      keys.addAll(keys(marked, each));
      keys.addAll(keys(token.stripes() & ~marked, each));
    }
    keys.addAll(keys(marked, token.parent(), token.parent().marks()));
    return router
        .script(WRITE, Script.DROP, keys, arguments)
        .thenApply(reply -> Result.after(Holding.waitIn(reply)));
  }

  /** Creates a namespace's missing records of holds, so that its first writers need not wait. */
  CompletableFuture<Result> createRecords(Namespace namespace, long stripes) {
    return send(Invalidation.drop(namespace.probe(), stripes, namespace.probe()));
  }

  private byte[] newId() {
    return RedisStore.bytesOf(scheduler.newId());
  }

  private static int slotOf(long stripes) {
    return Primaries.slotOf(Long.numberOfTrailingZeros(stripes));
  }

  private static List<String> keys(long stripes, Name... names) {
    return Stream.of(names).flatMap(name -> Stripes.in(stripes).mapToObj(name::in)).toList();
  }
}
