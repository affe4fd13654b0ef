package dev.molt.internal.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows declarations from a type to every class that they name. */
final class DeclaredTypes {
  private DeclaredTypes() {}

  /** Follows type arguments, bounds, superclasses, permitted subclasses and stored fields. */
  static List<Class<?>> reachableFrom(Type root) {
    List<Class<?>> classes = new ArrayList<>();
    Set<Type> seen = new HashSet<>();
    Deque<Type> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Type type = pending.pop();
      if (!seen.add(type)) {
        continue;
      }
      if (type instanceof ParameterizedType generic) {
        pending.add(generic.getRawType());
        Collections.addAll(pending, generic.getActualTypeArguments());
      } else if (type instanceof GenericArrayType array) {
        pending.add(array.getGenericComponentType());
      } else if (type instanceof WildcardType wildcard) {
        Collections.addAll(pending, wildcard.getUpperBounds());
        Collections.addAll(pending, wildcard.getLowerBounds());
      } else if (type instanceof TypeVariable<?> variable) {
        Collections.addAll(pending, variable.getBounds());
      } else if (type instanceof Class<?> c && c.isArray()) {
        pending.add(c.getComponentType());
      } else if (type instanceof Class<?> c) {
        classes.add(c);
        pending.addAll(namedBy(c));
      }
    }
    return classes;
  }

  private static List<Type> namedBy(Class<?> type) {
    List<Type> named = new ArrayList<>();
    if (Shape.isJdk(type) || type.isEnum() || BuiltInTypes.contains(type.getName())) {
      return named;
    }
    try {
      if (type.getGenericSuperclass() != null) {
        named.add(type.getGenericSuperclass());
      }
      if (type.isSealed()) {
        Collections.addAll(named, type.getPermittedSubclasses());
      }
      Shape.of(type).fields().forEach(field -> named.add(field.getGenericType()));
      return named;
    } catch (LinkageError | TypeNotPresentException e) {
      return named; // It names an optional library that is absent, so no value holds that.
    }
  }
}
