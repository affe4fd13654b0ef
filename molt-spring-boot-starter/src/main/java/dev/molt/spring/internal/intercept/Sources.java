package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Source;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/** Tells from the bodies of a cache's annotated methods whether its values have a source. */
final class Sources {
  private enum Sign {
    /** A {@code Cacheable} that returns null or its argument. */
    READ_WITHOUT_LOAD,
    READ,
    /** A {@code Cacheable} that calls on something that can hold data. */
    LOAD,
    /** A {@code CachePut} that only returns its argument. */
    PUT_WITHOUT_WRITE,
    MOLTS_ANNOTATION,
    /** A read whose tags use its result. */
    VALUE_TAGS
  }

  private final Map<String, Set<Sign>> signs = new HashMap<>();
  private final Set<Method> sourceless = ConcurrentHashMap.newKeySet();
  private volatile Map<String, Source> byCache = Map.of();
  private volatile Set<String> withValueTags = Set.of();

  /** Runs for each annotation at start-up. */
  void note(CacheOperation definition, CachedMethod method) {
    Set<Sign> own = EnumSet.noneOf(Sign.class);
    if (definition instanceof CacheableOperation) {
      MethodBody body = bodyOf(method);
      own.add(
          body.returnsNoLoadedValue()
              ? Sign.READ_WITHOUT_LOAD
              : body.reachesOut() ? Sign.LOAD : Sign.READ);
      if (!method.valueTags().isEmpty()) {
        own.add(Sign.VALUE_TAGS);
      }
    } else if (definition instanceof CachePutOperation) {
      MethodBody body = bodyOf(method);
      if (body.returnsNoLoadedValue() && !body.reachesOut()) {
        own.add(Sign.PUT_WITHOUT_WRITE);
      }
    }
    if (own.contains(Sign.READ_WITHOUT_LOAD) || own.contains(Sign.PUT_WITHOUT_WRITE)) {
      sourceless.add(method.method());
    }
    if (method.ttl() != null || !method.tags().isEmpty()) {
      own.add(Sign.MOLTS_ANNOTATION);
    }
    definition.getCacheNames().forEach(name -> signsOf(name).addAll(own));
  }

  /** A future or a publisher that a method is given and returns is a load. */
  private static MethodBody bodyOf(CachedMethod method) {
    Returned returned = method.returned();
    boolean givenWork =
        returned.kind() != Returned.Kind.VALUE
            && Stream.of(method.method().getParameterTypes())
                .anyMatch(returned.wrapper()::isAssignableFrom);
    return givenWork ? new MethodBody(false, true) : MethodBody.of(method.method());
  }

  /** Says whether a method of a cache with this source uses it as a store. */
  boolean usesAsStore(CachedMethod method, Source source) {
    return source.isNone() || (source == Source.PARTLY && sourceless.contains(method.method()));
  }

  void note(BulkMethod bulk, CachedMethod method) {
    if (!method.valueTags().isEmpty()) {
      signsOf(bulk.cacheName()).add(Sign.VALUE_TAGS);
    }
    signsOf(bulk.cacheName()).addAll(Set.of(Sign.LOAD, Sign.MOLTS_ANNOTATION));
  }

  private Set<Sign> signsOf(String cache) {
    return signs.computeIfAbsent(cache, unused -> EnumSet.noneOf(Sign.class));
  }

  /** Runs when every annotation has been noted. */
  void settle() {
    Map<String, Source> settled = new HashMap<>();
    signs.forEach((cache, own) -> settled.put(cache, sourceOf(own)));
    byCache = settled;
    withValueTags =
        signs.keySet().stream()
            .filter(cache -> signsOf(cache).contains(Sign.VALUE_TAGS))
            .collect(Collectors.toSet());
  }

  /** Says whether a method that reads one of these caches takes tags from its result. */
  boolean hasValueTags(Collection<String> names) {
    return names.stream().anyMatch(withValueTags::contains);
  }

  private static Source sourceOf(Set<Sign> signs) {
    if (signs.contains(Sign.LOAD)) {
      return signs.contains(Sign.READ_WITHOUT_LOAD) ? Source.PARTLY : Source.LOADER;
    }
    if (signs.contains(Sign.READ_WITHOUT_LOAD) || signs.contains(Sign.PUT_WITHOUT_WRITE)) {
      return signs.contains(Sign.MOLTS_ANNOTATION) ? Source.NONE_BUT_NEEDS_MOLT : Source.NONE;
    }
    return signs.contains(Sign.READ) ? Source.LOADER : Source.UNKNOWN;
  }

  /**
   * Takes the names on one annotation. If any is a store's, so are all the caches that they lead
   * to.
   */
  Source of(Collection<String> names) {
    Source strongest = Source.UNKNOWN;
    for (String name : names) {
      Source source = byCache.getOrDefault(name, Source.UNKNOWN);
      strongest = source.compareTo(strongest) > 0 ? source : strongest;
    }
    return strongest;
  }
}
