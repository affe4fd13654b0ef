package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Printable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.BeanUtils;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Points out at start-up the evicts that can never match an entry, or that run before their write.
 */
final class WrongEvicts {
  private static final Logger log = LoggerFactory.getLogger(WrongEvicts.class);

  /**
   * One annotation on one method.
   *
   * @param byArguments whether its key is Spring's default one, which is made of the arguments
   */
  private record Use(CacheOperation definition, Method method, boolean byArguments) {}

  private final Map<String, List<Use>> reads = new HashMap<>();
  private final Set<Use> evicts = new LinkedHashSet<>();
  private final Set<String> readInBulk = new HashSet<>();

  void note(CacheOperation definition, Method method, boolean defaultGenerator) {
    boolean byArguments =
        defaultGenerator
            && !method.isVarArgs()
            && !StringUtils.hasText(definition.getKey())
            && !StringUtils.hasText(definition.getKeyGenerator());
    Use use = new Use(definition, method, byArguments);
    if (definition instanceof CacheEvictOperation) {
      evicts.add(use);
    } else if (definition instanceof CacheableOperation) {
      definition
          .getCacheNames()
          .forEach(name -> reads.computeIfAbsent(name, first -> new ArrayList<>()).add(use));
    }
  }

  void note(BulkMethod bulk) {
    readInBulk.add(bulk.cacheName());
  }

  /** Takes the classes of the application's beans, which may call a method that only evicts. */
  void report(Supplier<Stream<Class<?>>> callers) {
    Set<Method> onlyEvicting = new HashSet<>();
    for (Use evict : evicts) {
      CacheEvictOperation definition = (CacheEvictOperation) evict.definition;
      if (!definition.isCacheWide() && evict.byArguments) {
        definition.getCacheNames().forEach(cache -> checkKey(evict, cache));
      }
      if (!MethodBody.of(evict.method).reachesOut()) {
        onlyEvicting.add(evict.method);
      } else if (definition.isBeforeInvocation()
          && !EarlyCalls.isTransactional(evict.method)
          && evicts.stream().noneMatch(other -> repeatsAfterwards(other, evict))) {
        log.warn(
            "{} evicts before it runs (beforeInvocation = true), so a read in between stores the old value again. Remove beforeInvocation, or make the method @Transactional.",
            nameOf(evict.method));
      }
    }
    if (!onlyEvicting.isEmpty()) {
      EarlyCalls early = new EarlyCalls(onlyEvicting, evicts.stream().map(Use::method).toList());
      callers
          .get()
          .flatMap(early::in)
          .forEach(
              call ->
                  log.warn(
                      "{} calls {}, which evicts, before {}, which seems to write. A read in between stores the old value again. Evict after the write, or make the caller @Transactional.",
                      call.caller(),
                      call.evict(),
                      call.write()));
    }
    reads.clear();
    evicts.clear();
  }

  private static boolean repeatsAfterwards(Use other, Use early) {
    return other.method.equals(early.method)
        && !((CacheEvictOperation) other.definition).isBeforeInvocation()
        && other.definition.getCacheNames().containsAll(early.definition.getCacheNames());
  }

  private void checkKey(Use evict, String cache) {
    List<Use> readers = reads.getOrDefault(cache, List.of());
    if (!readers.isEmpty()
        && !readInBulk.contains(cache)
        && readers.stream().noneMatch(read -> mayMatch(evict.method, read))) {
      log.warn(
          "{} evicts nothing from the cache '{}': its key is {}, but {} stores under another kind of key. Give it key = \"...\" or allEntries = true.",
          nameOf(evict.method),
          Printable.of(cache),
          evict.method.getParameterCount() == 0
              ? "empty, since it has no arguments"
              : Stream.of(evict.method.getParameterTypes())
                  .map(Class::getSimpleName)
                  .collect(Collectors.joining(", ", "its arguments (", ")")),
          nameOf(readers.get(0).method));
    }
  }

  /**
   * In place a key is its text, so a string may stand for any key, and a simple value for another.
   */
  private static boolean mayMatch(Method evict, Use read) {
    Class<?>[] given = evict.getParameterTypes();
    if (!read.byArguments) {
      String key = read.definition.getKey();
      return given.length > 0 || key.isBlank() || key.contains("SimpleKey");
    }
    Class<?>[] wanted = read.method.getParameterTypes();
    if (given.length == 1
        && (given[0].isAssignableFrom(String.class)
            || given[0].getName().startsWith("org.springframework."))) {
      return true;
    }
    if (given.length == 1 && wanted.length == 1) {
      return !BeanUtils.isSimpleValueType(wanted[0])
          || BeanUtils.isSimpleValueType(given[0])
          || mayWrapAnId(given[0]);
    }
    return given.length == wanted.length
        || (wanted.length == 1 && given.length > 1 && wanted[0].isAssignableFrom(String.class));
  }

  private static boolean mayWrapAnId(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .count()
        <= 1;
  }

  private static String nameOf(Method method) {
    return ClassUtils.getQualifiedMethodName(method);
  }
}
