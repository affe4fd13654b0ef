package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Unavailable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Settles a load's claims, and reads the ids of an entry's dependencies. Each is one round trip:
 * one command, or one a stripe where keys lie apart.
 */
final class DependencyCommands {
  /** So many claims keep Redis for about a millisecond. */
  private static final int CLAIMS_A_SCRIPT = 100;

  private final Router router;

  DependencyCommands(Router router) {
    this.router = router;
  }

  CompletableFuture<Answer> areCurrent(Dependencies.Part listed) {
    if (!router.isApart()) {
      return areCurrent(listed, listed.keys(), index -> index);
    }
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (List<Integer> some : bySlot(listed.all())) {
      answers.add(areCurrent(listed, some.stream().map(listed.keys()::get).toList(), some::get));
    }
    return Answer.ofAll(answers);
  }

  private CompletableFuture<Answer> areCurrent(
      Dependencies.Part listed, List<String> keys, IntUnaryOperator indexes) {
    int slot = Primaries.slotOf(listed.all().get(indexes.applyAsInt(0)).stripe());
    Router.Step<Answer> step =
        (node, session) ->
            session
                .link
                .send(router.checkedFetch(session, keys, slot, false))
                .thenApply(
                    stored -> {
                      Trust trust = session.trust();
                      boolean current = true;
                      for (int i = 0; current && i < stored.length; i++) {
                        int at = indexes.applyAsInt(i);
                        long id = trust.idOf(listed.all().get(at), stored[i]);
                        current = id != 0 && id == listed.ids()[at];
                      }
                      return Answer.Given.of(current);
                    });
    return router.attempt(slot, READ, step, why -> why);
  }

  CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis, long newId) {
    long[] ids = new long[claims.size()];
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (List<Integer> slot : bySlot(claims.stream().map(Claim::on).toList())) {
      for (int from = 0; from < slot.size(); from += CLAIMS_A_SCRIPT) {
        List<Integer> some = slot.subList(from, Math.min(from + CLAIMS_A_SCRIPT, slot.size()));
        answers.add(settle(claims, some, lifeMillis, newId, ids));
      }
    }
    return Answer.ofAll(answers)
        .thenApply(answer -> answer instanceof Unavailable why ? why : new Settled.Ids(ids));
  }

  /** Fills in the ids at these indexes. */
  private CompletableFuture<Answer> settle(
      List<Claim> claims, List<Integer> indexes, long lifeMillis, long newId, long[] ids) {
    List<String> keys = new ArrayList<>();
    List<Object> arguments = new ArrayList<>(List.of(RedisStore.bytesOf(newId), lifeMillis));
    indexes.forEach(index -> arguments.add(describe(claims.get(index), keys)));
    Router.Step<Answer> step =
        (node, session) ->
            router
                .witnessed(session, READ, Script.SETTLE, keys, reply -> {}, arguments.toArray())
                .thenApply(
                    reply -> {
                      long offset = session.offsetAt(reply, router.isCluster());
                      for (int i = 0; i < indexes.size(); i++) {
                        long id = ByteBuffer.wrap((byte[]) reply.get(1 + 2 * i)).getLong();
                        long quietFrom = Request.number(reply.get(2 + 2 * i));
                        ids[indexes.get(i)] =
                            claims.get(indexes.get(i)).settle(id, quietFrom, offset);
                      }
                      return Answer.Given.YES;
                    });
    int slot = Primaries.slotOf(claims.get(indexes.get(0)).on().stripe());
    return router.attempt(slot, READ, step, why -> why);
  }

  /** Adds a claim's keys for {@code settle.lua}, and returns its argument. */
  private static byte[] describe(Claim claim, List<String> keys) {
    Dependency on = claim.on();
    // A claim that its id settles needs no marks.
    boolean marked = on.isEntry() || (claim.timed() && on.isMarked());
    keys.add(on.key());
    if (marked) {
      keys.add(on.parent().in(on.stripe()));
      keys.add(on.parent().marks().in(on.stripe()));
    }
    if (on.isEntry()) {
      keys.add(on.name().in(on.stripe()));
    }
    char kind = on.isEntry() ? 'E' : marked ? 'M' : on.wide() ? 'W' : 'T';
    return ByteBuffer.allocate(1 + 2 * Long.BYTES)
        .put((byte) kind)
        .putLong(claim.lease())
        .putLong(claim.loadedAt())
        .array();
  }

  /** Returns the indexes that one command may have. */
  private Collection<List<Integer>> bySlot(List<Dependency> all) {
    boolean apart = router.isApart();
    return IntStream.range(0, all.size())
        .boxed()
        .collect(Collectors.groupingBy(index -> apart ? all.get(index).stripe() : 0))
        .values();
  }
}
