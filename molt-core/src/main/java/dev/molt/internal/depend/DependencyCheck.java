package dev.molt.internal.depend;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Reads one cache's entries together with what they were built from. It remembers each key's list,
 * so that a warm hit asks for both in one round trip.
 */
public final class DependencyCheck {
  private final OpenCache cache;

  /** Whether any entry has had dependencies. Until then a read looks nothing up. */
  private volatile boolean needed;

  public DependencyCheck(OpenCache cache) {
    this.cache = cache;
  }

  /** A check that has left before its entry was known. */
  public record Guess(Dependencies list, CompletableFuture<Answer> answer) {}

  /** Starts to check the list that the entry had last, if it had one. */
  public @Nullable Guess guess(Address address) {
    Dependencies last = needed ? cache.shared.dependencies.getIfPresent(address.entryKey()) : null;
    return last == null ? null : new Guess(last, ask(last));
  }

  /** Returns an entry's list, parsed already if it is the one that was guessed. */
  public Dependencies of(Address address, Fetched.Found found, @Nullable Guess guess) {
    Dependencies list = Entries.dependencies(found.entry());
    if (guess != null && guess.list.equals(list)) {
      return guess.list;
    }
    if (guess != null) {
      cache.shared.dependencies.invalidate(address.entryKey());
    }
    return list.isEmpty() ? list : remember(address, list.detached());
  }

  public Dependencies remember(Address address, Dependencies list) {
    needed = true;
    cache.shared.dependencies.put(address.entryKey(), list);
    return list;
  }

  /** Says whether all of a list are current, after this instance's own invalidations of them. */
  public CompletableFuture<Answer> areCurrent(Dependencies list, @Nullable Guess guess) {
    return guess != null && guess.list.equals(list) ? guess.answer : ask(list);
  }

  private CompletableFuture<Answer> ask(Dependencies list) {
    List<CompletableFuture<Answer>> answers = new ArrayList<>(1);
    for (Dependencies.Part part : list.parts()) {
      SharedParts molt = cache.shared.ownerOf(part);
      answers.add(
          molt == null
              ? completedFuture(Answer.Given.NO)
              : molt.journal.checkBehind(part, molt.readTimeoutNanos()));
    }
    return answers.isEmpty() ? completedFuture(Answer.Given.NO) : Answer.ofAll(answers);
  }
}
