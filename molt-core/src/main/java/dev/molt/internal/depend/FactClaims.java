package dev.molt.internal.depend;

import dev.molt.adapter.Facts;
import dev.molt.adapter.Needs;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Watching;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.store.Claim;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Turns what a watcher tells of one cache's value into claims. */
final class FactClaims implements Needs {
  final List<Claim> claims = new ArrayList<>();
  boolean refused;
  @Nullable BooleanSupplier privateWhile;
  private final OpenCache cache;
  private final Watching watching;
  private final long lagNanos;

  FactClaims(OpenCache cache, Watching watching) {
    this.cache = cache;
    this.watching = watching;
    lagNanos = cache.settings.sourceLag().toNanos();
  }

  @Override
  public String cache() {
    return cache.settings.name();
  }

  @Override
  public Facts facts() {
    return watching.facts();
  }

  /** The parent is what "everything" renews, and what a full journal drops. */
  @Override
  public void add(String fact, long sinceNanos, long id) {
    Dependency on = watching.namespace().fact(fact);
    long since = sinceNanos - lagNanos;
    claims.add(new Claim(on, id, true, since, 0, 0));
    claims.add(Claim.byTime(new Dependency(on.parent(), on.stripe(), on.parent(), false), since));
  }

  @Override
  public void addAll(long sinceNanos) {
    claims.add(
        Claim.byTime(Dependency.wide(watching.namespace().allTags(), 0), sinceNanos - lagNanos));
  }

  @Override
  public void refuse() {
    refused = true;
  }

  @Override
  public void keepPrivate(BooleanSupplier unchanged) {
    privateWhile = unchanged;
  }
}
