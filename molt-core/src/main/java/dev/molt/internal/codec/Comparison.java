package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Library;
import dev.molt.internal.library.Substitute;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One walk over two object graphs, side by side, that asks whether they hold the same data. */
public class Comparison {
  private static final Set<String> MEMOS =
      Set.of("hash", "hashCode", "cachedHash", "cachedHashCode");

  /** The pairs that are being or have been compared. Meeting one again ends a cycle. */
  private final Set<Pair> assumed = new HashSet<>();

  private final Deque<Pair> trail = new ArrayDeque<>();

  private record Pair(Object a, Object b) {
    @Override
    @SuppressWarnings("ReferenceEquality") // The values' own equals may run SQL.
    public boolean equals(Object other) {
      return other instanceof Pair pair && a == pair.a && b == pair.b;
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(a) + System.identityHashCode(b);
    }
  }

  /**
   * Compares for the audit, and returns false only if the two hold different data. It ignores
   * {@code equals}, which in an entity sees only the id.
   */
  public static boolean sameData(@Nullable Object a, @Nullable Object b) {
    try {
      return new Comparison().same(a, b);
    } catch (StackOverflowError e) {
      return true; // Too deep to tell, and the audit must raise no false alarm.
    }
  }

  final boolean same(@Nullable Object a, @Nullable Object b) {
    if (a == b || a == null || b == null) {
      return a == b;
    }
    if (a instanceof Enum || Scalars.contains(a.getClass())) {
      return a.equals(b);
    }
    if (Library.isUnloaded(a) || Library.isUnloaded(b)) {
      return sameUnloaded(a, b);
    }
    Pair pair = new Pair(Library.of(a).unwrap(a), Library.of(b).unwrap(b));
    if (!assumed.add(pair)) {
      return true;
    }
    int mark = trail.size();
    trail.push(pair);
    boolean same = sameContent(pair.a(), pair.b());
    // What was concluded under a false assumption must not serve the next candidate in a set.
    while (!same && trail.size() > mark) {
      assumed.remove(trail.pop());
    }
    return same;
  }

  /** Decides where one of the two cannot be looked at without running SQL. */
  boolean sameUnloaded(Object a, Object b) {
    return true;
  }

  boolean sameContent(Object a, Object b) {
    if (a instanceof Collection<?> x && b instanceof Collection<?> y) {
      return (isOrdered(x) && isOrdered(y)) ? inOrder(x, y) : inAnyOrder(x, y);
    }
    if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
      return inAnyOrder(entries(x), entries(y));
    }
    if (a instanceof Object[] x && b instanceof Object[] y) {
      return inOrder(Arrays.asList(x), Arrays.asList(y));
    }
    if (a instanceof Map.Entry<?, ?> x
        && b instanceof Map.Entry<?, ?> y
        && BuiltInTypes.isJdk(a.getClass())) {
      return same(x.getKey(), y.getKey()) && same(x.getValue(), y.getValue());
    }
    if (a instanceof Date x && b instanceof Date y && a.getClass() != b.getClass()) {
      return millis(x) == millis(y);
    }
    if (a.getClass() != b.getClass()) {
      Class<?> bean = Library.of(a).beanClassOf(a);
      return bean == Library.of(b).beanClassOf(b) && sameFields(a, b, Shape.of(bean));
    }
    return sameInstance(a, b);
  }

  private boolean sameInstance(Object a, Object b) {
    if (a.getClass().isArray()) {
      return Objects.deepEquals(a, b);
    } else if (a instanceof Optional<?> optional) {
      return same(optional.orElse(null), ((Optional<?>) b).orElse(null));
    } else if (a instanceof AtomicReference<?> reference) {
      return same(reference.get(), ((AtomicReference<?>) b).get());
    } else if (a instanceof Pattern pattern) {
      return pattern.flags() == ((Pattern) b).flags() && a.toString().equals(b.toString());
    }
    Shape shape = Shape.of(a.getClass());
    Library library = Library.of(a);
    Object content = library.contentOf(a);
    if (content != null) {
      return same(content, library.contentOf(b));
    }
    boolean opaque = library.hasOpaqueFields(a.getClass());
    Substitute substitute = Substitutes.of(a.getClass());
    if (substitute != null && !opaque) {
      return inOrder(substitute.parts(a), substitute.parts(b));
    }
    if (shape.open() && !opaque) {
      return sameFields(a, b, shape);
    }
    if (a instanceof URL // whose equals asks DNS
        || a instanceof CharSequence
        || a instanceof Number
        || a instanceof AtomicBoolean) {
      return a.toString().equals(b.toString());
    }
    return sameClosed(a, b, shape);
  }

  /** Decides for two objects of one class whose state reflection shows only in part. */
  boolean sameClosed(Object a, Object b, Shape shape) {
    return shape.hasEquals() ? a.equals(b) : sameFields(a, b, shape);
  }

  boolean sameFields(Object a, Object b, Shape shape) {
    for (Field field : shape.fields()) {
      if (!isMemo(field) && !same(Shape.read(field, a), Shape.read(field, b))) {
        return false;
      }
    }
    return true;
  }

  final boolean inOrder(Collection<?> a, Collection<?> b) {
    Iterator<?> others = b.iterator();
    for (Object element : a) {
      if (!others.hasNext() || !same(element, others.next())) {
        return false;
      }
    }
    return !others.hasNext();
  }

  private boolean inAnyOrder(Collection<?> a, Collection<?> b) {
    if (a.size() != b.size()) {
      return false;
    }
    Map<Integer, List<@Nullable Object>> unmatched = new HashMap<>();
    for (Object element : b) {
      unmatched.computeIfAbsent(ContentHash.of(element), h -> new ArrayList<>(1)).add(element);
    }
    for (Object element : a) {
      List<@Nullable Object> likely = unmatched.get(ContentHash.of(element));
      // An unloaded proxy is the same as anything, so the hash is only a guess where to look.
      if ((likely == null || !removeMatch(element, likely))
          && unmatched.values().stream()
              .noneMatch(others -> others != likely && removeMatch(element, others))) {
        return false;
      }
    }
    return true;
  }

  private boolean removeMatch(@Nullable Object element, List<@Nullable Object> candidates) {
    for (int i = 0; i < candidates.size(); i++) {
      if (same(element, candidates.get(i))) {
        candidates.remove(i);
        return true;
      }
    }
    return false;
  }

  static List<List<@Nullable Object>> entries(Map<?, ?> map) {
    List<List<@Nullable Object>> entries = new ArrayList<>(map.size());
    map.forEach((key, value) -> entries.add(Arrays.asList(key, value)));
    return entries;
  }

  private static boolean isOrdered(Collection<?> collection) {
    return (collection instanceof List && !BuiltInTypes.isBag(collection.getClass()))
        || (collection instanceof Queue && !(collection instanceof PriorityQueue));
  }

  /** A field that only remembers {@code hashCode()} is set in one copy and not yet in the other. */
  static boolean isMemo(Field field) {
    return field.getType() == int.class
        && !Modifier.isFinal(field.getModifiers())
        && MEMOS.contains(field.getName());
  }

  @SuppressWarnings("JavaUtilDate") // Users' values hold dates.
  static long millis(Date date) {
    return date.getTime();
  }
}
