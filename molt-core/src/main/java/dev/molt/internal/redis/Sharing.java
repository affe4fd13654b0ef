package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Prefix.Note;
import dev.molt.internal.format.Tokens;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Witness;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Keeps the notes on who uses a prefix's plain keys, and decides by them when to sweep.
 *
 * <p>A clear replaces tokens, which other clients cannot see. So its plain keys are swept if
 * another client has been seen writing them. They are also swept if no Molt has ever filled the
 * prefix, because then whatever it holds is another client's. An application that can fill it
 * sweeps for that reason only once.
 */
final class Sharing {
  private static final int NOTES_SLOT = Primaries.slotOf(0);
  private static final Duration RENEWED_EVERY = Duration.ofMinutes(1);

  /** Bytes with no TTL can outlast any shorter note. */
  static final Duration CLEAR_LIFE = Duration.ofDays(3650);

  private static final Duration FILLED_LIFE = Duration.ofDays(30);

  /** Ends the sweeps soon after a rolling move, whose old entries also look like another's. */
  private static final Duration SHARED_LIFE = Duration.ofHours(1);

  private static final long LOOK_NANOS = Duration.ofSeconds(5).toNanos();

  /** The keys of {@code cleared.lua}, in its order. */
  private static final List<Note> OF_A_CLEAR =
      List.of(Note.UNSWEPT, Note.FILLED, Note.LASTING, Note.SHARED, Note.SWEPT);

  /** Where bytes come from that no voucher is for. */
  private enum Origin {
    FOREIGN,
    /** One of Molt's writes has just ended, and a rival's may not have. */
    PERHAPS_MOLT,
    CHANGING
  }

  private record Noted(Name generation, Note note) {}

  /** The last look at a prefix's note on other clients. */
  private record Look(boolean alone, long nanos) {}

  private final Router router;
  private final Sweeper sweeper;
  private final Scheduler scheduler;
  private final boolean migrating;
  private final Map<Noted, Boolean> recent;
  private final Map<Name, Look> looks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(100_000)
          .<Name, Look>build()
          .asMap();

  Sharing(Router router, Sweeper sweeper, Scheduler scheduler, boolean migrating) {
    this.router = router;
    this.sweeper = sweeper;
    this.scheduler = scheduler;
    this.migrating = migrating;
    recent =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(RENEWED_EVERY)
            .maximumSize(100_000)
            .<Noted, Boolean>build()
            .asMap();
    sweeper.onForeignKeys(prefix -> note(prefix.token(), Note.SHARED, SHARED_LIFE));
  }

  void filling(Address address, Content content) {
    if (address.plain() != null) {
      expectFills(address.generation());
    }
    if (content.action() == Content.Plain.PERSIST) {
      note(address.generation(), Note.LASTING, FILLED_LIFE);
    }
  }

  void expectFills(Name generation) {
    note(generation, Note.FILLED, FILLED_LIFE);
  }

  /** Writes a note on a prefix and on those whose clears reach it, unless that was just done. */
  private void note(Name generation, Note note, Duration life) {
    Noted noted = new Noted(generation, note);
    if (recent.containsKey(noted) || recent.putIfAbsent(noted, true) != null) {
      return;
    }
    for (Prefix prefix : lineage(generation)) {
      var unused =
          write(prefix, note, life)
              .handle((reply, failure) -> failure == null || recent.remove(noted, true));
    }
  }

  private CompletableFuture<?> write(Prefix prefix, Note note, Duration life) {
    return router.send(
        NOTES_SLOT, WRITE, CommandType.SET, prefix.note(note), "", "PX", life.toMillis());
  }

  private static List<Prefix> lineage(Name generation) {
    return Prefix.ofToken(generation).map(Prefix::lineage).orElse(List.of());
  }

  /** Notes a clear, and has its keys swept if need be once its tokens are {@code replaced}. */
  CompletableFuture<?> cleared(Prefix prefix, CompletableFuture<?> replaced) {
    return noteClear(prefix).thenAcceptBoth(replaced, (notes, tokens) -> afterClear(prefix, notes));
  }

  private void afterClear(Prefix prefix, List<Object> notes) {
    boolean filled =
        exists(notes, Note.FILLED) || recent.containsKey(new Noted(prefix.token(), Note.FILLED));
    if (migrating || exists(notes, Note.SHARED) || !filled) {
      sweeper.sweep(prefix);
    } else if (exists(notes, Note.LASTING)) {
      var unused = write(prefix, Note.UNTIDY, FILLED_LIFE);
      sweeper.tidyLater(prefix);
    }
  }

  private CompletableFuture<List<Object>> noteClear(Prefix prefix) {
    List<String> notes = OF_A_CLEAR.stream().map(prefix::note).toList();
    byte[] id = RedisStore.bytesOf(scheduler.newId());
    return router.script(WRITE, Script.CLEARED, notes, id, CLEAR_LIFE.toMillis());
  }

  private static boolean exists(List<Object> reply, Note note) {
    return Request.number(reply.get(OF_A_CLEAR.indexOf(note))) == 1;
  }

  /** Takes up a sweep that an instance did not live to finish. */
  void resume(Prefix prefix) {
    var keys = Stream.of(Note.UNSWEPT, Note.SHARED, Note.UNTIDY).map(prefix::note).toList();
    var unused = router.get(NOTES_SLOT, keys).thenAccept(notes -> resume(prefix, notes));
  }

  private void resume(Prefix prefix, byte[][] notes) {
    if (notes[0] != null && (migrating || notes[1] != null)) {
      sweeper.sweep(prefix);
    } else if (notes[2] != null) {
      sweeper.tidy(prefix);
    }
  }

  /** Answers by the last look, and takes another if that is old. Before the first it says no. */
  boolean isAlone(Name generation) {
    Look last = looks.get(generation);
    long now = scheduler.nanos();
    boolean alone = last != null && last.alone;
    if (!migrating && (last == null || now - last.nanos > LOOK_NANOS)) {
      looks.put(generation, new Look(alone, now));
      String note = Prefix.ofToken(generation).orElse(Prefix.NONE).note(Note.SHARED);
      var unused =
          router
              .get(NOTES_SLOT, List.of(note))
              .handle(
                  (notes, failure) ->
                      looks.put(generation, new Look(failure == null && notes[0] == null, now)));
    }
    return alone;
  }

  CompletableFuture<Answer> sawForeign(Address address, Fetched.Loose bytes, boolean wanted) {
    Name generation = address.generation();
    if (!wanted && recent.containsKey(new Noted(generation, Note.SHARED))) {
      return completedFuture(Answer.Given.NO);
    }
    return originOf(address, bytes)
        .thenCompose(origin -> judge(address, origin, wanted))
        .exceptionally(router::outcome);
  }

  private CompletableFuture<Answer> judge(Address address, Origin origin, boolean wanted) {
    if (origin == Origin.CHANGING || (origin == Origin.PERHAPS_MOLT && !wanted)) {
      return completedFuture(Answer.Given.NO);
    }
    if (origin == Origin.FOREIGN) {
      // A bare get cannot reload what a late sweep deletes, so its note lasts longer.
      note(address.generation(), Note.SHARED, wanted ? FILLED_LIFE : SHARED_LIFE);
      Optional.ofNullable(address.witness()).ifPresent(Witness::sawOtherClient);
    }
    var swept =
        lineage(address.generation()).stream().map(one -> isSwept(one, address.stripe())).toList();
    return Futures.all(swept)
        .thenApply(all -> Answer.Given.of(swept.stream().allMatch(CompletableFuture::join)));
  }

  /**
   * Where keys lie apart, Molt's own write looks like another's while only one of its keys has
   * changed.
   */
  private CompletableFuture<Origin> originOf(Address address, Fetched.Loose bytes) {
    if (!router.isApart()) {
      return completedFuture(Origin.FOREIGN);
    }
    PlainKey plain = Objects.requireNonNull(address.plain());
    var beside = router.get(Primaries.slotOf(plain), List.of(plain, router.guardOf(plain)));
    return beside.thenCombine(
        router.get(Primaries.slotOf(address.stripe()), List.of(address.entryKey())),
        (values, entry) -> {
          byte[] guard = values[1];
          if ((guard != null && guard.length > 0)
              || !Arrays.equals(values[0], bytes.plain())
              || !Arrays.equals(entry[0], bytes.entry())) {
            return Origin.CHANGING;
          }
          return guard == null ? Origin.FOREIGN : Origin.PERHAPS_MOLT;
        });
  }

  /**
   * Says whether a prefix has no clear that is yet to be swept, and starts the sweep otherwise. A
   * full Redis soon drops a note that nobody reads, so a token from a clear counts as one too,
   * until another note says that the sweep is done (P3).
   */
  private CompletableFuture<Boolean> isSwept(Prefix prefix, int stripe) {
    Name token = prefix.token();
    return router
        .get(NOTES_SLOT, List.of(prefix.note(Note.UNSWEPT), prefix.note(Note.SWEPT), token.in(0)))
        .thenCombine(
            router.get(Primaries.slotOf(stripe), List.of(token.in(stripe))),
            (notes, own) -> {
              boolean cleared = Tokens.isFromClear(notes[2]) || Tokens.isFromClear(own[0]);
              if (notes[0] != null) {
                sweeper.sweep(prefix);
              } else if (cleared && notes[1] == null) {
                var unused = noteClear(prefix).thenRun(() -> sweeper.sweep(prefix));
              } else {
                return true;
              }
              return false;
            });
  }
}
