package dev.molt.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Facts;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Settled;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * One Molt's facts. A fact is a tag whose token lies in its home stripe alone, so that invalidating
 * it is one small command on every topology.
 */
public record DefaultFacts(SharedParts shared, Namespace namespace) implements Facts {
  private static final long PROPOSAL_MILLIS = Duration.ofDays(7).toMillis();

  @Override
  public Change invalidation(String fact) {
    Name name = namespace.tag(fact);
    return changeOf(Invalidation.drop(name, Stripes.only(name.home()), namespace.allTags()));
  }

  @Override
  public Change invalidationOfAll() {
    return changeOf(Invalidation.renew(namespace.allTags(), Stripes.ALL));
  }

  private Change changeOf(Invalidation invalidation) {
    return PendingChange.acrossCaches(shared, List.of(invalidation));
  }

  @Override
  public CompletableFuture<OptionalLong> propose(String fact, int version, long sinceNanos) {
    Dependency on = namespace.fact(fact);
    if (shared.journal.covers(List.of(on))) {
      return completedFuture(OptionalLong.empty());
    }
    long id = ((shared.scheduler.newId() | 1) << Integer.SIZE) | Integer.toUnsignedLong(version);
    return shared
        .store
        .propose(Claim.byTime(on, sinceNanos), PROPOSAL_MILLIS, id)
        .thenApply(
            answer ->
                answer instanceof Settled.Ids settled
                    ? OptionalLong.of(settled.ids()[0])
                    : OptionalLong.empty());
  }

  @Override
  public CompletableFuture<Optional<Boolean>> hasId(String fact, long id) {
    Dependency on = namespace.fact(fact);
    return shared
        .store
        .areCurrent(
            new Dependencies.Part(
                Dependencies.OWN,
                List.of(on),
                List.of(on.key()),
                new long[] {id},
                List.of(namespace)))
        .thenApply(
            answer ->
                answer instanceof Answer.Given
                    ? Optional.of(answer == Answer.Given.YES)
                    : Optional.empty());
  }

  @Override
  public boolean isOpen() {
    return shared.store.isOpen();
  }
}
