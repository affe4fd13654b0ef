package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Libraries;
import dev.molt.spi.UncacheableException;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;

/** The objects that are not data, whichever package they are in. */
final class NonData {
  private static final ClassValue<Optional<String>> REASONS =
      new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
          return reasonAgainst(type);
        }
      };

  private NonData() {}

  static boolean refuses(Class<?> type) {
    return REASONS.get(type).isPresent();
  }

  /** Throws unless the object is plain data. */
  static void check(Object value) {
    Optional<String> reason = REASONS.get(value.getClass());
    if (reason.isPresent()) {
      throw new UncacheableException("The value holds " + reason.get());
    }
    if (value instanceof AutoCloseable && leavesStateBehind(value)) {
      throw new UncacheableException("The value holds " + liveResource(value.getClass()));
    }
    for (Field field : Shape.of(value.getClass()).fields()) {
      Object captured = field.isSynthetic() ? Shape.read(field, value) : null;
      if (captured != null
          && !(captured instanceof Serializable && value instanceof Serializable)) {
        throw new UncacheableException(
            "The value holds a "
                + value.getClass().getName()
                + ", an inner class that keeps a "
                + captured.getClass().getName()
                + " with it. Make it a static class or a record.");
      }
    }
  }

  private static Optional<String> reasonAgainst(Class<?> type) {
    String name = type.getName();
    if (type.isHidden() || type == SerializedLambda.class) {
      return Optional.of("a lambda. Cache its result; for a comparator, write a named class.");
    }
    if (Proxy.class.isAssignableFrom(type) || name.contains("$$")) {
      return Optional.of("a proxy, such as an interface projection. Return a record or a class.");
    }
    if (BaseStream.class.isAssignableFrom(type)) {
      return Optional.of("a stream, which can be read only once. Collect it to a list.");
    }
    String objection = Libraries.of(type).objectionTo(type);
    if (objection != null) {
      return Optional.of(objection);
    }
    // A Serializable class says that it is data, even if it can be closed.
    if ((AutoCloseable.class.isAssignableFrom(type)
            && (BuiltInTypes.isJdk(type) || !Serializable.class.isAssignableFrom(type)))
        || Executor.class.isAssignableFrom(type)
        || Future.class.isAssignableFrom(type)) {
      return Optional.of(liveResource(type));
    }
    for (Class<?> c = type.getSuperclass();
        c != null && !BuiltInTypes.isJdk(type);
        c = c.getSuperclass()) {
      if (BuiltInTypes.isJdk(c) && !Serializable.class.isAssignableFrom(c) && hasState(c)) {
        return Optional.of(
            "a " + name + ", whose state in " + c.getName() + " would be lost. Cache a record.");
      }
    }
    return Optional.empty();
  }

  private static String liveResource(Class<?> type) {
    return "a " + type.getName() + ", which is a service or a live resource. Cache its data.";
  }

  /** What a closeable object keeps in a transient field is likely the thing that it closes. */
  private static boolean leavesStateBehind(Object value) {
    return Shape.of(value.getClass()).transients().stream()
        .anyMatch(field -> !Scalars.isLeaf(Shape.read(field, value)));
  }

  private static boolean hasState(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .anyMatch(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
  }
}
