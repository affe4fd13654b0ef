package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Libraries;
import dev.molt.internal.library.Library;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Checks a decoded copy against the value before it is stored. This is what keeps the promise that
 * a value comes back exactly or not at all, whatever its constructors, hooks or a library do.
 */
final class Exactness extends Comparison {

  /**
   * Objects that differ in a way that their class asked for, and whose equals has the last word.
   */
  private final List<Object[]> leftToEquals = new ArrayList<>();

  private boolean holdsLazyState;
  private @Nullable String culprit;

  private Exactness() {}

  /** Returns the field or class that the copy gets wrong, or null if it is exact. */
  static @Nullable String flaw(Object value, Object copy) {
    Exactness check = new Exactness();
    if (!check.same(value, copy)) {
      return Objects.requireNonNullElse(check.culprit, value.getClass().getTypeName());
    }
    for (Object[] pair : check.leftToEquals) {
      // An entity's equals could load an association.
      if (!check.holdsLazyState && !pair[0].equals(pair[1])) {
        return pair[0].getClass().getTypeName();
      }
    }
    return null;
  }

  @Override
  boolean sameUnloaded(Object a, Object b) {
    holdsLazyState = true;
    return Library.isUnloaded(a) && Library.isUnloaded(b);
  }

  @Override
  boolean sameContent(Object a, Object b) {
    if (a instanceof Collection || a instanceof Map) {
      return sameContainer(a, b);
    }
    if (Library.of(a).beanClassOf(a) == b.getClass() || a.getClass() == b.getClass()) {
      return super.sameContent(a, b);
    }
    return Shape.of(a.getClass()).hooked() && !(b instanceof StandIn) && leaveToEquals(a, b);
  }

  private boolean sameContainer(Object a, Object b) {
    // A library may swap one of its own implementations for another, and a view becomes a copy.
    boolean fromLibrary =
        BuiltInTypes.isJdk(a.getClass())
            || Containers.isKnown(a.getClass().getName())
            || BuiltInTypes.isInterchangeable(a.getClass());
    if (!fromLibrary && !(a.getClass() == b.getClass() && sameBesideElements(a, b))) {
      return false;
    }
    if ((a instanceof List && !(b instanceof List))
        || (a instanceof Set) != (b instanceof Set)
        || !same(Containers.comparatorOf(a), Containers.comparatorOf(b))) {
      return false;
    }
    if (a instanceof Map<?, ?> x) {
      return b instanceof Map<?, ?> y
          && (keepsOrder(a) ? inOrder(entries(x), entries(y)) : super.sameContent(a, b))
          && y.keySet().stream().allMatch(y::containsKey);
    }
    // In a cycle, an element can be hashed before its fields are set; then the set cannot find it.
    return b instanceof Collection<?> y
        && (keepsOrder(a) ? inOrder((Collection<?>) a, y) : super.sameContent(a, b))
        && (!(y instanceof Set) || y.stream().allMatch(y::contains));
  }

  private boolean sameBesideElements(Object a, Object b) {
    Shape shape = Shape.of(a.getClass());
    if (!Refills.applyTo(a)) {
      return sameFields(a, b, shape);
    }
    for (Field field : shape.fields()) {
      if (!Refills.isBookkeeping(field) && !same(Shape.read(field, a), Shape.read(field, b))) {
        return blame(field);
      }
    }
    return !(a instanceof Map<?, ?> map) || inOrder(map.keySet(), ((Map<?, ?>) b).keySet());
  }

  @Override
  boolean sameClosed(Object a, Object b, Shape shape) {
    if (!super.sameClosed(a, b, shape)) {
      return false;
    }
    // The JVM's own text for a NullPointerException is not in its serial form.
    if (a instanceof Throwable thrown) {
      return Objects.equals(thrown.getMessage(), ((Throwable) b).getMessage())
          && sameSerialForm(a, b);
    }
    if (shape.hasEquals()) {
      return true;
    }
    return a instanceof Serializable ? sameSerialForm(a, b) : !BuiltInTypes.isJdk(a.getClass());
  }

  private boolean sameSerialForm(Object a, Object b) {
    return inOrder(SerialForm.partsOf(a), SerialForm.partsOf(b));
  }

  @Override
  boolean sameFields(Object a, Object b, Shape shape) {
    boolean differsByDesign = false;
    for (Field field : shape.fields()) {
      Object x = Shape.read(field, a);
      Object y = Shape.read(field, b);
      if (shape.hooked() && !Shape.isSkippedByJdk(field) && isReplaced(x, y)) {
        differsByDesign = true;
      } else if (!same(x, y) && !(isMemo(field) && Objects.equals(x, 0))) {
        return blame(field);
      }
    }
    for (Field field : shape.transients()) {
      Object x = Shape.read(field, a);
      if (x == null || isMemo(field) || (Scalars.isLeaf(x) && x.equals(Shape.read(field, b)))) {
        continue;
      }
      if ((!(a instanceof Serializable) || (!shape.hooked() && isData(field, x)))
          && !same(x, Shape.read(field, b))) {
        return blame(field);
      }
      differsByDesign = true;
    }
    return !differsByDesign || leaveToEquals(a, b);
  }

  /**
   * Tells a transient field's data, which a hit must not lose, from the helpers and the bookkeeping
   * that the keyword is meant for.
   */
  private static boolean isData(Field field, Object value) {
    Collection<?> elements = Containers.elementsOf(value);
    if (field.getName().contains("$")
        || Libraries.of(field.getDeclaringClass()).rebuildsTransients()
        || BuiltInTypes.isInterchangeable(field.getDeclaringClass())) {
      return false;
    }
    if (elements != null) {
      return !elements.isEmpty();
    }
    return Scalars.isLeaf(value)
        || value instanceof Date
        || value.getClass().isArray()
        || !(BuiltInTypes.isJdk(value.getClass())
            || NonData.refuses(value.getClass())
            || field.getType().getSimpleName().matches("Log(ger)?"));
  }

  /** Returns whether a serialization hook has put something else in a field. */
  private static boolean isReplaced(@Nullable Object x, @Nullable Object y) {
    if (y instanceof StandIn
        || Refills.applyTo(x)
        || (x != null && Library.of(x).beanClassOf(x) != x.getClass())) {
      return false;
    }
    return (x == null || y == null || Scalars.isLeaf(x))
        ? !Objects.equals(x, y)
        : x.getClass() != y.getClass();
  }

  private boolean leaveToEquals(Object a, Object b) {
    if (Shape.of(a.getClass()).hasEquals() && !(a instanceof Collection || a instanceof Map)) {
      leftToEquals.add(new Object[] {a, b});
    }
    return true;
  }

  private boolean blame(Field field) {
    culprit = Objects.requireNonNullElse(culprit, Shape.nameOf(field));
    return false;
  }

  private static boolean keepsOrder(Object container) {
    return container instanceof List
        || container instanceof LinkedHashSet
        || container instanceof LinkedHashMap
        || container instanceof SortedSet
        || container instanceof SortedMap;
  }
}
