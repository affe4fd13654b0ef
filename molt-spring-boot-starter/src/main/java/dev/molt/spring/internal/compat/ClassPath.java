package dev.molt.spring.internal.compat;

import java.util.Optional;
import org.springframework.util.ClassUtils;

/** Looks for the libraries that the starter can do without. */
public final class ClassPath {
  private ClassPath() {}

  public static boolean has(String className) {
    return ClassUtils.isPresent(className, ClassPath.class.getClassLoader());
  }

  public static Optional<Class<?>> find(String className) {
    return has(className)
        ? Optional.of(ClassUtils.resolveClassName(className, ClassPath.class.getClassLoader()))
        : Optional.empty();
  }
}
