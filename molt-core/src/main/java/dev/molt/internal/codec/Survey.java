package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Substitute;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One walk over a value before it is encoded, to see what it is made of. */
final class Survey {
  static final int MAX_DEPTH = 500;

  private final AllowedClasses allowed;
  private final Predicate<Object> accepted;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Class<?>> classes = new LinkedHashSet<>();
  private final Set<Class<?>> met = new HashSet<>();
  private final Budget budget;
  private boolean sharesObjects;
  private long leastBytes;

  /** The walk looks inside an object only once {@code accepted} has let it pass. */
  Survey(AllowedClasses allowed, Predicate<Object> accepted, Budget budget) {
    this.budget = budget;
    this.allowed = allowed;
    this.accepted = accepted;
  }

  /**
   * Returns whether every object was accepted, no deeper than {@link #MAX_DEPTH}. If so, their
   * classes are allowed from now on.
   */
  boolean passes(Object value) {
    if (!visit(value, 0)) {
      return false;
    }
    allowed.admit(met);
    return true;
  }

  /** Returns the classes met whose shape can change between releases. */
  Set<Class<?>> classes() {
    return classes;
  }

  /** Returns whether an object is reached twice, as in a cycle. */
  boolean sharesObjects() {
    return sharesObjects;
  }

  private boolean visit(@Nullable Object value, int depth) {
    if (value == null || Scalars.contains(value.getClass())) {
      leastBytes += value instanceof String text ? text.length() : 1;
      budget.checkBytes(leastBytes);
      return true;
    }
    if (value instanceof Enum<?> constant) {
      meet(constant.getDeclaringClass());
      return true;
    }
    if (seen.contains(value)) {
      sharesObjects |= !Containers.isEmptyConstant(value);
      return true;
    }
    if (depth == MAX_DEPTH || !accepted.test(value)) {
      return false;
    }
    seen.add(value);
    budget.checkObjects(seen.size());
    Class<?> type = value.getClass();
    meet(type);
    if (type.isArray() && type.getComponentType().isPrimitive()) {
      leastBytes += Array.getLength(value);
      budget.checkBytes(leastBytes);
    }
    Collection<?> elements = Containers.elementsOf(value);
    if (elements != null || type.isArray()) {
      return elements == null
          || (visitAll(elements, depth) && visit(Containers.comparatorOf(value), depth + 1));
    }
    if (!BuiltInTypes.isJdk(type)) {
      classes.add(type);
    }
    Substitute substitute = Substitutes.of(type);
    if (substitute != null) {
      return visitAll(substitute.parts(value), depth);
    }
    for (Field field : Shape.of(type).fields()) {
      if (!field.getType().isPrimitive() && !visit(Shape.read(field, value), depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private void meet(Class<?> type) {
    if (met.add(type)) {
      allowed.requireSafe(type);
    }
  }

  private boolean visitAll(Collection<?> values, int depth) {
    for (Object value : values) {
      if (!visit(value, depth + 1)) {
        return false;
      }
    }
    return true;
  }
}
