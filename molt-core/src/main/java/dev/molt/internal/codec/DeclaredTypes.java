package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Library;
import java.io.IOException;
import java.lang.invoke.MethodType;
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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows declarations from a type to every class that they name. */
public final class DeclaredTypes {
  private DeclaredTypes() {}

  /** Follows type arguments, bounds, superclasses, permitted subclasses and stored fields. */
  static List<Class<?>> reachableFrom(Type root) {
    return follow(root, DeclaredTypes::namedBy);
  }

  /** Follows only type arguments and bounds. */
  static List<Class<?>> spelledIn(Type root) {
    return follow(root, type -> List.of());
  }

  private static List<Class<?>> follow(Type root, Function<Class<?>, List<Type>> next) {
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
        pending.addAll(next.apply(c));
      }
    }
    return classes;
  }

  private static List<Type> namedBy(Class<?> type) {
    List<Type> named = new ArrayList<>();
    if (BuiltInTypes.isJdk(type) || type.isEnum() || BuiltInTypes.contains(type.getName())) {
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

  /** Returns the class that every value of the type is an instance of. */
  public static Class<?> rawOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      return rawOf(generic.getRawType());
    }
    if (type instanceof WildcardType wildcard) {
      return rawOf(wildcard.getUpperBounds()[0]);
    }
    if (type instanceof Class<?> c) {
      return c.isPrimitive() ? MethodType.methodType(c).wrap().returnType() : c;
    }
    return Object.class;
  }

  /** Decodes a value, and rejects one that was stored when the method returned something else. */
  static Object decodeAs(Type declared, Callable<Object> decoding) throws IOException {
    Object value;
    try {
      value = decoding.call();
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      // Without its cause, whose message can quote the value.
      throw new IOException(
          "The value is damaged, or a class has changed: " + e.getClass().getName());
    }
    if (value == null || !fits(value, declared)) {
      throw new IOException("The stored value is not a " + declared.getTypeName() + ".");
    }
    return value;
  }

  /** One element speaks for a container, as a hit cannot afford to look at all. */
  static boolean fits(@Nullable Object value, Type declared) {
    if (value == null) {
      return true;
    }
    if (!rawOf(declared).isInstance(value)) {
      return false;
    }
    if (!(declared instanceof ParameterizedType generic) || Library.isUnloaded(value)) {
      return true;
    }
    Class<?> raw = rawOf(declared);
    Type[] arguments = generic.getActualTypeArguments();
    if (!BuiltInTypes.isJdk(raw) && !BuiltInTypes.isPage(raw)) {
      return true;
    }
    if (value instanceof Optional<?> optional) {
      return fits(optional.orElse(null), arguments[0]);
    }
    if (value instanceof Iterable<?> elements && Iterable.class.isAssignableFrom(raw)) {
      Iterator<?> first = elements.iterator();
      return !first.hasNext() || fits(first.next(), arguments[0]);
    }
    if (value instanceof Map<?, ?> map && arguments.length == 2 && !map.isEmpty()) {
      Map.Entry<?, ?> first = map.entrySet().iterator().next();
      return fits(first.getKey(), arguments[0]) && fits(first.getValue(), arguments[1]);
    }
    return true;
  }
}
