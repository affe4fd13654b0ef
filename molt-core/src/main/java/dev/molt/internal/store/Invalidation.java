package dev.molt.internal.store;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Something to make invalid. Repeating one is always safe.
 *
 * @param stripes where it still has to be done
 * @param parent a token that everything it covers also depends on
 * @param plain the plain key that an evict also unlinks
 */
public record Invalidation(
    Kind kind, Name name, long stripes, Name parent, @Nullable PlainKey plain) {
  /** Stands in the text for the kind of an evict with a plain key. */
  private static final String IN_PLACE = "EVICT_IN_PLACE";

  /** What is done to the name. */
  public enum Kind {
    /** Unlinks an entry and its lease, and sets the mark. */
    EVICT,
    /** Replaces a generation token. */
    RENEW,
    /** Deletes the token of a tag, a scope or a key's variants. */
    DROP,
    /** Unlinks a key of another library, which is the name's tail. */
    FOREIGN
  }

  /**
   * What the store acknowledged.
   *
   * @param failed the stripes that it did not
   * @param wasPresent whether an evict removed an entry
   * @param waitNanos how long near caches may still serve what was invalidated
   */
  public record Result(long failed, boolean wasPresent, long waitNanos) {
    public static final Result DONE = after(0);

    /** Returns an acknowledgement that counts after a wait. */
    public static Result after(long waitNanos) {
      return new Result(0, false, waitNanos);
    }

    public static Result failedIn(long stripes) {
      return new Result(stripes, false, 0);
    }

    /** Completes when all have. */
    public static CompletableFuture<Result> ofAll(List<CompletableFuture<Result>> results) {
      return results.size() == 1
          ? results.get(0)
          : Futures.all(results)
              .thenApply(
                  ended -> results.stream().map(CompletableFuture::join).reduce(DONE, Result::and));
    }

    public Result and(Result other) {
      return new Result(
          failed | other.failed,
          wasPresent || other.wasPresent,
          Math.max(waitNanos, other.waitNanos));
    }

    /** Completes when no near cache serves what was invalidated (P2). It blocks no thread. */
    public CompletableFuture<Result> waitedOut(Scheduler scheduler) {
      return waitNanos == 0
          ? CompletableFuture.completedFuture(this)
          : scheduler.within(
              waitNanos, new CompletableFuture<>(), new Result(failed, wasPresent, 0));
    }
  }

  public static Invalidation evict(Address address) {
    return new Invalidation(
        Kind.EVICT,
        address.entry(),
        Stripes.only(address.stripe()),
        address.generation(),
        address.plain());
  }

  public static Invalidation renew(Name generation, long stripes) {
    return new Invalidation(Kind.RENEW, generation, stripes, generation, null);
  }

  public static Invalidation drop(Name token, long stripes, Name parent) {
    return new Invalidation(Kind.DROP, token, stripes, parent, null);
  }

  /** Returns what clears a prefix in place, and the doubled one that its pattern also matches. */
  public static List<Invalidation> clearOf(Prefix prefix) {
    Invalidation own = renew(prefix.token(), Stripes.ALL);
    return prefix
        .doubled()
        .map(Prefix::token)
        .map(token -> List.of(own, drop(token, Stripes.ALL, token)))
        .orElse(List.of(own));
  }

  public static Invalidation foreign(String key, Name generation) {
    return new Invalidation(Kind.FOREIGN, new Name("", key), 1, generation, null);
  }

  public Invalidation in(long otherStripes) {
    return new Invalidation(kind, name, otherStripes, parent, plain);
  }

  /** Returns the stripe of an evict. */
  public int stripe() {
    return Long.numberOfTrailingZeros(stripes);
  }

  /**
   * Returns the stripe in which this token's invalidation leaves a mark on its parent, as a set. It
   * is empty for a parent, whose own id changes.
   */
  public long markedStripe() {
    if (kind != Kind.DROP || name.equals(parent)) {
      return 0;
    }
    return Long.bitCount(stripes) == 1 ? stripes : Stripes.only(name.home());
  }

  /** Returns an invalidation that covers this one and its siblings. A foreign key has none. */
  public Optional<Invalidation> widened() {
    if (sweptPrefix().isPresent()) {
      return Optional.of(this);
    }
    return kind == Kind.FOREIGN ? Optional.empty() : Optional.of(drop(parent, stripes, parent));
  }

  /** Returns the prefix of the plain keys that the application has asked to delete, if any. */
  public Optional<Prefix> sweptPrefix() {
    return kind == Kind.RENEW ? Prefix.ofToken(name) : Optional.empty();
  }

  /** Returns a form that can be stored. Only the last field can hold a line break. */
  public String toText() {
    return String.join(
        "\n",
        plain == null ? kind.name() : IN_PLACE,
        Long.toHexString(stripes),
        parent.head(),
        parent.tail(),
        name.head(),
        plain == null ? name.tail() : Base64.getEncoder().encodeToString(plain.bytes()));
  }

  /** Reads what {@link #toText} wrote, or throws {@link IllegalArgumentException}. */
  public static Invalidation fromText(String text) {
    String[] fields = text.split("\n", 6);
    if (fields.length != 6) {
      throw new IllegalArgumentException("An invalidation has 6 lines, not " + fields.length);
    }
    long stripes = Long.parseUnsignedLong(fields[1], 16);
    Name parent = new Name(fields[2], fields[3]);
    if (fields[0].equals(IN_PLACE)) {
      PlainKey plain = new PlainKey(Base64.getDecoder().decode(fields[5]));
      return new Invalidation(Kind.EVICT, plain.voucher(), stripes, parent, plain);
    }
    return new Invalidation(
        Kind.valueOf(fields[0]), new Name(fields[4], fields[5]), stripes, parent, null);
  }
}
