package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Hazards;
import dev.molt.spi.SettingException;
import dev.molt.spi.UncacheableException;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The only classes that bytes from Redis can have loaded: the configured, the declared and the
 * built-in ones, and those that this process has itself encoded. The list only grows.
 *
 * <pre>{@code
 * AllowedClasses allowed = new AllowedClasses(List.of("com.acme"));
 * allowed.allow(method.getGenericReturnType());
 * }</pre>
 */
public final class AllowedClasses {
  private static final Pattern PACKAGE =
      Pattern.compile("(\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*(\\.(?!$)|$))*");

  private final List<String> roots;
  private final Set<String> packages = ConcurrentHashMap.newKeySet();
  private final Set<String> classes = ConcurrentHashMap.newKeySet();
  private final Set<Type> declaredTypes = ConcurrentHashMap.newKeySet();

  /**
   * Allows these packages with their subpackages, or single classes. The empty name stands for the
   * unnamed package alone.
   */
  public AllowedClasses(Collection<String> packages) {
    this.roots = packages.stream().map(AllowedClasses::parse).toList();
  }

  /**
   * Allows the packages of a declared type, its type arguments and the fields that it reaches. Of a
   * framework it allows only the classes that are named, and of the JDK only enums.
   */
  public void allow(Type declared) {
    if (declaredTypes.contains(declared)) {
      return;
    }
    for (Class<?> type : DeclaredTypes.reachableFrom(declared)) {
      if (!BuiltInTypes.isJdk(type) && !BuiltInTypes.isOfFramework(type)) {
        packages.add(type.getPackageName());
      } else if (!BuiltInTypes.isJdk(type) || type.isEnum()) {
        classes.add(type.getName());
      }
    }
    declaredTypes.add(declared);
  }

  /** Takes a name as {@link Class#getName} gives it. */
  boolean allows(String className) {
    if (classes.contains(className)) {
      return true;
    }
    if (className.startsWith("[")) {
      String element = className.substring(className.lastIndexOf('[') + 1);
      return element.length() == 1
          || (element.startsWith("L")
              && element.endsWith(";")
              && allows(element.substring(1, element.length() - 1)));
    }
    return packages.contains(className.substring(0, Math.max(0, className.lastIndexOf('.'))))
        || roots.stream().anyMatch(root -> isUnder(root, className))
        || Containers.isKnown(className)
        || BuiltInTypes.contains(className)
        || className.equals(StandIn.class.getName());
  }

  /** Refuses a class that a value holds if it is dangerous to read and nobody has allowed it. */
  void requireSafe(Class<?> held) {
    Class<?> type = elementOf(held);
    if (!allows(type.getName()) && Hazards.contains(type)) {
      throw new UncacheableException(
          "The value holds a "
              + type.getName()
              + ", which is not safe to read from Redis. Cache plain data in its place, or add the"
              + " class to molt.allowed-packages.");
    }
  }

  /**
   * Allows the classes of a value of this process, without their packages. The caller has seen the
   * whole value, so one that is refused part of the way through allows nothing.
   */
  void admit(Collection<Class<?>> encoded) {
    encoded.forEach(this::requireSafe);
    encoded.forEach(type -> classes.add(elementOf(type).getName()));
  }

  private static Class<?> elementOf(Class<?> type) {
    return type.isArray() ? elementOf(type.getComponentType()) : type;
  }

  private static boolean isUnder(String root, String className) {
    if (root.isEmpty()) {
      return className.indexOf('.') < 0;
    }
    return className.startsWith(root)
        && (className.length() == root.length()
            || ".$".indexOf(className.charAt(root.length())) >= 0);
  }

  private static String parse(String given) {
    String name = given.strip().replaceFirst("(?<=.)\\.\\*{0,2}$", "");
    if (!PACKAGE.matcher(name).matches()) {
      throw new SettingException(
          "allowed-packages",
          "must list packages such as com.acme.shop, but holds '"
              + given.replaceAll("\\p{Cc}", "?")
              + "'.");
    }
    return name;
  }
}
