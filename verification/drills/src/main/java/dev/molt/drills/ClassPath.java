package dev.molt.drills;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.Molt;
import dev.molt.jdbc.AutoEvict;
import dev.molt.spring.MoltCacheManager;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The class path of a shop: this program's own, with or without the dependency on Molt. */
final class ClassPath {
  /** A class from each of Molt's jars, and from the libraries that the shop gets only with them. */
  private static final List<Class<?>> DEPENDENCY =
      List.of(MoltCacheManager.class, Molt.class, AutoEvict.class, Caffeine.class);

  private ClassPath() {}

  static String of(Contender contender) {
    String whole =
        System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
    if (contender.isMolt()) {
      return whole;
    }
    List<Path> absent = DEPENDENCY.stream().map(ClassPath::jarOf).toList();
    return Stream.of(whole.split(File.pathSeparator))
        .filter(entry -> !absent.contains(real(Path.of(entry))))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static Path jarOf(Class<?> type) {
    try {
      return real(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (URISyntaxException e) {
      throw new IllegalStateException("Cannot tell which jar holds " + type.getName(), e);
    }
  }

  /** The class loader follows links, and the class path's text does not. */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      return path;
    }
  }
}
