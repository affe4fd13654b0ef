package dev.molt.internal.depend;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Facts;
import dev.molt.adapter.Surroundings;
import dev.molt.adapter.Watcher;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Settled;
import dev.molt.internal.write.PendingChange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One Molt's side of {@code auto-evict}. A fact is a tag whose token lies in its home stripe alone,
 * so that invalidating it is one small command on every topology.
 */
public final class Watching implements Facts {
  private static final long PROPOSAL_MILLIS = Duration.ofDays(7).toMillis();

  public final Namespace namespace;
  final Watcher watcher;
  private final SharedParts shared;
  private final Name parent;

  public Watching(SharedParts shared, Namespace namespace, Watcher watcher) {
    this.shared = shared;
    this.namespace = namespace;
    this.watcher = watcher;
    parent = namespace.allTags();
  }

  Dependency dependencyOn(String fact) {
    Name name = namespace.tag(fact);
    return new Dependency(name, name.home(), parent, false);
  }

  @Override
  public Change invalidation(String fact) {
    Name name = namespace.tag(fact);
    return changeOf(Invalidation.drop(name, Stripes.only(name.home()), parent));
  }

  @Override
  public Change invalidationOfAll() {
    return changeOf(Invalidation.renew(parent, Stripes.ALL));
  }

  private Change changeOf(Invalidation invalidation) {
    return PendingChange.acrossCaches(shared, List.of(invalidation));
  }

  @Override
  public CompletableFuture<OptionalLong> propose(String fact, int version, long sinceNanos) {
    Dependency on = dependencyOn(fact);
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
    Dependency on = dependencyOn(fact);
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

  /** Returns the dependencies that this thread has changed and not committed, or null. */
  public @Nullable Predicate<Dependency> uncommitted() {
    Predicate<String> changed = watcher.beforeRead();
    Surroundings framework = shared.surroundings;
    if (framework != null && framework.holdsUnflushedChanges()) {
      return on -> on.parent().equals(parent);
    }
    return changed == null
        ? null
        : on ->
            on.parent().equals(parent)
                && (on.wide() || changed.test(on.name().tail().substring(parent.tail().length())));
  }

  Watcher.Session session() {
    Surroundings framework = shared.surroundings;
    return framework == null ? Watcher.Session.UNKNOWN : framework.session();
  }

  /**
   * Says whether a cache may serve an entry. With {@code auto-evict} it takes none that was stored
   * without, since no write would reach that. A value with no source is exempt.
   */
  public static boolean accepts(OpenCache cache, byte[] entry, Dependencies listed) {
    if (!cache.autoEvicts()) {
      return true;
    }
    Watching own = cache.shared.watching.get();
    Name seal = own == null ? null : own.namespace.tag(cache.seal);
    for (Dependencies.Part part : listed.parts()) {
      for (Dependency on : part.all()) {
        if (own != null && (on.wide() ? on.parent().equals(own.parent) : on.name().equals(seal))) {
          return true;
        }
      }
    }
    return cache.mayBeStore()
        && Entries.payloads(entry).stream().allMatch(payload -> payload.is(Payload.PUT));
  }
}
