package dev.molt.jdbc.internal.watch;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.jdbc.Explanation;
import dev.molt.jdbc.internal.sql.Plan;
import dev.molt.jdbc.internal.sql.Writes;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.LongAdder;

/** Counts what explains a cache's hits and misses, within fixed bounds. */
public final class Statistics {
  private static final int MOST_TEXTS = 100;
  private static final int MOST_FACTS = 10_000;

  /** Stands for the dependency on every write. No fact is empty. */
  private static final String ANY = "";

  /** The most frequent texts. */
  private static final class Tally {
    private final Cache<String, LongAdder> counts =
        Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_TEXTS).build();

    void add(String text) {
      counts.get(text, first -> new LongAdder()).increment();
    }

    List<Explanation.Count> sorted() {
      return counts.asMap().entrySet().stream()
          .map(one -> new Explanation.Count(one.getKey(), one.getValue().sum()))
          .sorted(
              Comparator.comparingLong(Explanation.Count::times)
                  .reversed()
                  .thenComparing(Explanation.Count::what))
          .toList();
    }
  }

  private record OfCache(Tally dependsOn, Tally invalidatedBy, Tally notStored) {}

  private final Map<String, OfCache> caches = new ConcurrentHashMap<>();
  private final Tally notUnderstood = new Tally();

  /** The caches that have loaded something with a fact since its last invalidation here. */
  private final Cache<String, Set<OfCache>> dependents =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_FACTS).build();

  private OfCache of(String cache) {
    return caches.computeIfAbsent(
        cache, first -> new OfCache(new Tally(), new Tally(), new Tally()));
  }

  void loaded(String cache, Set<String> labels, Set<String> facts) {
    OfCache own = of(cache);
    labels.forEach(own.dependsOn::add);
    facts.forEach(fact -> dependents.get(fact, first -> new CopyOnWriteArraySet<>()).add(own));
  }

  void loadedWide(String cache, String why) {
    loaded(cache, Set.of("every write, because " + why), Set.of(ANY));
  }

  void refused(String cache, String why) {
    of(cache).notStored.add(why);
  }

  void notUnderstood(Plan plan) {
    notUnderstood.add(plan.masked + " -- " + plan.problem());
  }

  void written(Writes writes) {
    Plan ofEverything = writes.ofEverything();
    if (ofEverything != null) {
      caches.values().forEach(cache -> cache.invalidatedBy.add(ofEverything.masked));
      return;
    }
    Set<Map.Entry<OfCache, Plan>> reached = new HashSet<>();
    writes
        .facts()
        .forEach(
            (fact, plan) -> {
              for (String one : List.of(fact, ANY)) {
                requireNonNullElse(dependents.asMap().remove(one), Set.<OfCache>of())
                    .forEach(cache -> reached.add(Map.entry(cache, plan)));
              }
            });
    reached.forEach(pair -> pair.getKey().invalidatedBy.add(pair.getValue().masked));
  }

  public Explanation explain() {
    Map<String, Explanation.OfCache> all = new TreeMap<>();
    caches.forEach(
        (name, own) ->
            all.put(
                name,
                new Explanation.OfCache(
                    own.dependsOn.sorted(), own.invalidatedBy.sorted(), own.notStored.sorted())));
    return new Explanation(all, notUnderstood.sorted());
  }
}
