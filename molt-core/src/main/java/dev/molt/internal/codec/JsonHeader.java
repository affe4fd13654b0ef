package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The members that precede a JSON value: its type, its classes, and one fingerprint of them all.
 *
 * @param type the value's class and its type arguments; empty where only the declared type has them
 * @param classes the classes whose fields the JSON holds
 */
record JsonHeader(List<Class<?>> type, Collection<Class<?>> classes) {
  static final String END = "\",\"value\":";

  private static final Pattern SYNTAX =
      Pattern.compile("\\{\"type\":\"([^\"]*)\",\"classes\":\"([^\"]*)\",\"shape\":\"\\w+" + END);

  /** Describes the value itself where it can, so that a reader with no declared type hits too. */
  static JsonHeader of(Object value, Type declared, Collection<Class<?>> classes) {
    List<Class<?>> type = new ArrayList<>();
    boolean isPublic = Modifier.isPublic(value.getClass().getModifiers());
    boolean complete;
    if (value instanceof Map<?, ?> map && BuiltInTypes.isJdk(value.getClass())) {
      type.add(isPublic ? value.getClass() : Map.class);
      complete = addClassOf(map.keySet(), type) && addClassOf(map.values(), type);
    } else if (value instanceof Collection<?> elements && BuiltInTypes.isJdk(value.getClass())) {
      Class<?> kind = value instanceof Set ? Set.class : List.class;
      type.add(isPublic ? value.getClass() : kind);
      complete = addClassOf(elements, type);
    } else {
      complete = addClassOf(List.of(value), type);
    }
    boolean fitsDeclared = complete && DeclaredTypes.rawOf(declared).isAssignableFrom(type.get(0));
    return new JsonHeader(fitsDeclared ? type : List.of(), classes);
  }

  /** Accepts only a header that this JVM would write, so no class in it has changed. */
  static JsonHeader parse(String text, Type declared, ClassLoader guarded)
      throws IOException, ClassNotFoundException {
    Matcher matcher = SYNTAX.matcher(text);
    if (!matcher.matches()) {
      throw new IOException("The value's header is damaged.");
    }
    JsonHeader header =
        new JsonHeader(load(matcher.group(1), guarded), load(matcher.group(2), guarded));
    if (!header.text(declared).equals(text)) {
      throw new IOException("A class has changed since the value was stored.");
    }
    return header;
  }

  String text(Type declared) {
    long shape = type.isEmpty() ? declared.getTypeName().hashCode() : 0;
    for (Class<?> c : classes) {
      shape = 31 * shape + Shape.of(c).fingerprint();
    }
    return "{\"type\":\""
        + names(type)
        + "\",\"classes\":\""
        + names(classes)
        + "\",\"shape\":\""
        + Long.toHexString(shape)
        + END;
  }

  Type resolve(Type declared, Json json) {
    return switch (type.size()) {
      case 0 -> declared;
      case 1 -> type.get(0);
      default -> json.parameterized(type.get(0), type.subList(1, type.size()));
    };
  }

  /** Adds the one class that the values have, unless there are several or it is generic. */
  private static boolean addClassOf(Collection<?> values, List<Class<?>> type) {
    Set<Class<?>> found = new LinkedHashSet<>();
    for (Object value : values) {
      if (value != null) {
        found.add(
            value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
      }
    }
    Class<?> only = found.isEmpty() ? Object.class : found.iterator().next();
    type.add(only);
    return found.size() <= 1
        && only.getTypeParameters().length == 0
        && !Collection.class.isAssignableFrom(only);
  }

  private static String names(Collection<Class<?>> classes) {
    return classes.stream().map(Class::getName).collect(Collectors.joining(" "));
  }

  private static List<Class<?>> load(String names, ClassLoader guarded)
      throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names.isEmpty() ? new String[0] : names.split(" ", -1)) {
      classes.add(Class.forName(name, false, guarded));
    }
    return classes;
  }
}
