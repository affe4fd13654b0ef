package dev.molt.spring.internal.intercept;

import dev.molt.spring.CacheEvictAll;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.expression.Expression;
import org.springframework.util.StringUtils;

/**
 * What a method's {@link CacheEvictAll} says.
 *
 * @param ids gives the collection of ids
 * @param key gives the key of one id, unless that is the id
 */
record BulkEvict(List<String> cacheNames, Expression ids, @Nullable Expression key) {
  static BulkEvict of(CacheEvictAll annotation, Method method, Expressions expressions) {
    if (annotation.value().length == 0) {
      throw new IllegalArgumentException("@CacheEvictAll needs the name of a cache.");
    }
    return new BulkEvict(
        List.of(annotation.value()),
        expressions.parse(
            StringUtils.hasText(annotation.ids()) ? annotation.ids() : onlyCollection(method),
            "#result.![id]"),
        StringUtils.hasText(annotation.key())
            ? expressions.parse(annotation.key(), "'product:' + #id")
            : null);
  }

  private static String onlyCollection(Method method) {
    Class<?>[] parameters = method.getParameterTypes();
    int[] collections =
        IntStream.range(0, parameters.length)
            .filter(i -> Iterable.class.isAssignableFrom(parameters[i]) || parameters[i].isArray())
            .toArray();
    if (collections.length != 1) {
      throw new IllegalArgumentException(
          "@CacheEvictAll needs one parameter that is a collection or an array, or else ids, such as \"#order.productIds\".");
    }
    return "#root.args[" + collections[0] + "]";
  }

  boolean needsResult() {
    return Expressions.needsResult(ids);
  }

  /** Returns a copy of the ids, without nulls. A result that is missing has none. */
  List<Object> idsOf(Invoked invoked, Expressions expressions, @Nullable Object result) {
    Object found = expressions.ofResult(ids, invoked, Map.of(), result);
    List<Object> all = new ArrayList<>();
    for (Object id : Expressions.elementsOf(found)) {
      if (id != null) {
        all.add(id);
      }
    }
    return all;
  }

  Object keyOf(Object id, Invoked invoked, Expressions expressions) {
    Object found =
        key == null
            ? SimpleKeyGenerator.generateKey(id)
            : expressions.value(key, invoked, "id", id);
    if (found == null) {
      throw invoked.method().mistake("the key of @CacheEvictAll is null.");
    }
    return found;
  }
}
