package dev.molt.internal.engine;

import dev.molt.adapter.Change;
import dev.molt.adapter.Engine;
import dev.molt.adapter.Facts;
import dev.molt.adapter.Mailbox;
import dev.molt.adapter.Overrides;
import dev.molt.adapter.Surroundings;
import dev.molt.adapter.Watcher;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.cache.Watching;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.local.LocalCaches;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.write.DefaultFacts;
import dev.molt.internal.write.DefaultMailbox;
import dev.molt.internal.write.PendingChange;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens the caches of one Molt, and makes the changes that reach across them. */
public record DefaultEngine(SharedParts shared, LocalCaches locals) implements Engine {

  /** Opens a cache, which creates its generation tokens without waiting for them. */
  public DefaultCacheEngine open(CacheSpec spec) {
    OpenCache cache = new OpenCache(shared, spec);
    return new DefaultCacheEngine(new ReadPath(cache, locals.open(cache)));
  }

  @Override
  public Change tagInvalidation(String tag) {
    return inEachNamespace(namespace -> shared.tags.invalidationOfTag(namespace, tag));
  }

  @Override
  public Change scopeInvalidation(String name, String value) {
    return inEachNamespace(namespace -> shared.tags.invalidationOfScope(namespace, name, value));
  }

  @Override
  public Change allTagsInvalidation() {
    return inEachNamespace(
        namespace -> Invalidation.drop(namespace.allTags(), Stripes.ALL, namespace.allTags()));
  }

  private Change inEachNamespace(Function<Namespace, Invalidation> invalidation) {
    return PendingChange.acrossCaches(
        shared, shared.namespaces.stream().map(invalidation).toList());
  }

  @Override
  public void reachInPlace() {
    shared.namespaces.add(Namespace.IN_PLACE);
  }

  @Override
  public void follow(Surroundings framework) {
    shared.surroundings = framework;
  }

  @Override
  public Runnable beginOtherWrite(byte @Nullable [] key) {
    return key == null || shared.mayBePlain(key) ? locals.beginOtherWrite() : () -> {};
  }

  @Override
  public Facts watch(String group, Watcher watcher) {
    Namespace namespace = Namespace.ofFacts(group);
    Watching watching = new Watching(namespace, new DefaultFacts(shared, namespace), watcher);
    if (!shared.watching.compareAndSet(null, watching)) {
      throw new IllegalStateException(
          "This Molt has an AutoEvict already. Let that one watch every DataSource.");
    }
    Futures.detach(shared.keepTags(namespace));
    return watching.facts();
  }

  @Override
  public Overrides overrides() {
    return shared.controls;
  }

  @Override
  public void suspend() {
    shared.suspend();
  }

  @Override
  public void resume() {
    shared.store.resume();
  }

  @Override
  public Mailbox mailbox(String name) {
    return new DefaultMailbox(shared, name);
  }
}
