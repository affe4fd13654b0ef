package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Source;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.SpringCache;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.core.ResolvableType;
import org.springframework.expression.Expression;
import org.springframework.util.StringUtils;

/**
 * A method that has {@link CacheableAll}.
 *
 * @param idsAt the index of the parameter with the ids
 * @param stored the type of one value
 */
record BulkMethod(
    String cacheName, int idsAt, boolean takesSet, @Nullable Expression key, Type stored) {
  private static final Set<Class<?>> ID_COLLECTIONS =
      Set.of(Iterable.class, Collection.class, List.class, Set.class);

  static BulkMethod of(
      CacheableAll annotation, Method method, Returned returned, Expressions expressions) {
    Class<?>[] parameters = method.getParameterTypes();
    int[] collections =
        IntStream.range(0, parameters.length)
            .filter(i -> ID_COLLECTIONS.contains(parameters[i]))
            .toArray();
    if (returned.wrapper() != Map.class || collections.length != 1) {
      throw new IllegalArgumentException(
          "@CacheableAll needs a method that returns a Map, and has one parameter that is an Iterable, a Collection, a List or a Set.");
    }
    boolean hasKey = StringUtils.hasText(annotation.key());
    if (parameters.length > 1 && !hasKey) {
      throw new IllegalArgumentException(
          "its other parameters would not be part of the key. Give @CacheableAll a key, such as \"#shop + ':' + #id\".");
    }
    return new BulkMethod(
        annotation.value(),
        collections[0],
        parameters[collections[0]] == Set.class,
        hasKey ? expressions.parse(annotation.key(), "'product:' + #id") : null,
        Returned.known(ResolvableType.forType(returned.stored()).getGeneric(1)));
  }

  /**
   * Returns the one manager's cache, or that of the primary manager; null if Molt cannot read it.
   */
  @Nullable SpringCache cacheIn(Interception interception, CachedMethod method) {
    Cache found = interception.cacheOfBulk(cacheName, method);
    SpringCache cache = found == null ? null : Adopted.behind(found, false);
    if (cache != null) {
      cache.engine().allow(stored);
      cache.engine().learn(Source.LOADER);
    }
    return cache;
  }
}
