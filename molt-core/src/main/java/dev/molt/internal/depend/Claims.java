package dev.molt.internal.depend;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one finished load was built from. The store settles it into the list that an entry keeps.
 */
public final class Claims {
  public static final Claims NONE = new Claims(Map.of(), false, null);

  /** Stands for a value that was built from something that cannot be listed. */
  public static final Claims SPOILED = new Claims(Map.of(), true, null);

  /** How settling ends. */
  public sealed interface Outcome {}

  /** No dependency has been invalidated since the load saw it. */
  public record Listed(Dependencies list) implements Outcome {}

  /** The value must not be stored or used again. */
  public enum Refused implements Outcome {
    INVALIDATED,
    UNANSWERED
  }

  /** The answers for one Molt, which the entries of a bulk load share. */
  private record Asked(long lifeMillis, CompletableFuture<Settled> answer) {}

  private final Map<SharedParts, List<Claim>> byMolt;
  private final List<Claims> pieces;
  private final boolean oldView;
  private final @Nullable BooleanSupplier privateWhile;
  private final Map<SharedParts, Asked> asked = new ConcurrentHashMap<>(0);

  Claims(
      Map<SharedParts, List<Claim>> byMolt,
      boolean oldView,
      @Nullable BooleanSupplier privateWhile) {
    this.privateWhile = privateWhile;
    this.oldView = oldView;
    this.byMolt = byMolt;
    pieces = List.of(this);
  }

  private Claims(Claims first, Claims second) {
    oldView = first.oldView || second.oldView;
    privateWhile = first.privateWhile != null ? first.privateWhile : second.privateWhile;
    byMolt = new LinkedHashMap<>(first.byMolt);
    second.byMolt.forEach(
        (molt, claims) ->
            byMolt.merge(molt, claims, (a, b) -> Stream.concat(a.stream(), b.stream()).toList()));
    pieces = Stream.concat(first.pieces.stream(), second.pieces.stream()).toList();
  }

  /**
   * A tag's token has its marks in its home stripe, and a full journal drops their token in its
   * place.
   */
  static List<Claim> onTag(OpenCache cache, String tag, long viewNanos) {
    Name name = cache.shared.tags.tag(cache.spec.namespace(), tag);
    Name parent = cache.spec.namespace().allTags();
    long since = viewNanos - cache.settings.sourceLag().toNanos();
    return Stream.of(name, parent)
        .map(token -> Claim.byTime(new Dependency(token, name.home(), parent, false), since))
        .toList();
  }

  Map<SharedParts, List<Claim>> byMolt() {
    return byMolt;
  }

  public boolean isEmpty() {
    return equals(NONE);
  }

  /** Says whether a value with these claims can be kept at all. */
  public boolean canBeListed() {
    return !equals(SPOILED) && count() <= Dependencies.MOST;
  }

  /** Says whether callers with a newer view of the source may have the value too. */
  public boolean canBeStored() {
    return !oldView;
  }

  /**
   * Returns what must hold for its transaction to use the value again, if it shows that one's
   * writes.
   */
  public @Nullable BooleanSupplier privateWhile() {
    return privateWhile;
  }

  public int count() {
    return byMolt.values().stream().mapToInt(List::size).sum();
  }

  public Claims and(Claims other) {
    if (isEmpty() || other.equals(SPOILED)) {
      return other;
    }
    return other.isEmpty() || equals(SPOILED) ? this : new Claims(this, other);
  }

  public List<Dependency> dependencies() {
    return byMolt.values().stream().flatMap(List::stream).map(Claim::on).toList();
  }

  /** Returns the list for a value that is about to be stored. It leaves the entry itself out. */
  public CompletableFuture<Outcome> settle(OpenCache cache, CacheKey key, Payload value) {
    if (oldView) {
      return completedFuture(Refused.INVALIDATED);
    }
    long lifeMillis = cache.lifetimes.keptMicros(value) / 1000 + 1;
    List<Dependencies.Item> items = new ArrayList<>();
    CompletableFuture<Answer> all = completedFuture(Answer.Given.YES);
    for (Claims piece : pieces) {
      for (var own : piece.byMolt.entrySet()) {
        int molt = cache.shared.idOf(own.getKey());
        all =
            all.thenCombine(
                piece.ask(own.getKey(), own.getValue(), lifeMillis),
                (soFar, answer) ->
                    soFar == Answer.Given.YES ? list(molt, own.getValue(), answer, items) : soFar);
      }
    }
    return all.thenApply(
        answer -> {
          if (answer != Answer.Given.YES) {
            return answer == Unavailable.OUTAGE ? Refused.UNANSWERED : Refused.INVALIDATED;
          }
          items.removeIf(
              item ->
                  item.molt() == Dependencies.OWN
                      && item.on().name().equals(key.address().entry()));
          return new Listed(Dependencies.of(items));
        });
  }

  /** Jitter gives the entries of one load different lives, so the first asks for a little more. */
  private CompletableFuture<Settled> ask(SharedParts molt, List<Claim> claims, long lifeMillis) {
    long generous = lifeMillis + lifeMillis / 8;
    return asked.compute(
            molt,
            (same, last) ->
                last != null && last.lifeMillis >= lifeMillis
                    ? last
                    : new Asked(generous, molt.store.settle(claims, generous)))
        .answer;
  }

  private static Answer list(
      int molt, List<Claim> claims, Settled answer, List<Dependencies.Item> items) {
    Answer verdict = verdict(answer);
    for (int i = 0; answer instanceof Settled.Ids settled && i < claims.size(); i++) {
      items.add(new Dependencies.Item(molt, claims.get(i).on(), settled.ids()[i]));
    }
    return verdict;
  }

  private static Answer verdict(Settled answer) {
    return answer instanceof Settled.Ids settled
        ? Answer.Given.of(LongStream.of(settled.ids()).noneMatch(id -> id == 0))
        : (Unavailable) answer;
  }

  /** Asks afresh whether they hold, for a value that was kept in this process alone. */
  public CompletableFuture<Boolean> stillHold() {
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    byMolt.forEach(
        (molt, claims) ->
            answers.add(
                molt.journal.covers(claims.stream().map(Claim::on).toList())
                    ? completedFuture(Answer.Given.NO)
                    : molt.store
                        .settle(claims, Store.UNUSED_LEASE_MILLIS)
                        .thenApply(Claims::verdict)));
    return Answer.ofAll(answers).thenApply(answer -> answer == Answer.Given.YES);
  }
}
