package dev.molt.jdbc.internal.watch;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the proxies of JDBC's objects share. Each has all the public interfaces of the object behind
 * it.
 */
abstract class Wrapper implements InvocationHandler {
  private static final ClassValue<Constructor<?>> PROXIES =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          Class<?>[] faces =
              Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                  .flatMap(one -> Stream.of(one.getInterfaces()))
                  .flatMap(Wrapper::usable)
                  .distinct()
                  .toArray(Class<?>[]::new);
          Object sample =
              Proxy.newProxyInstance(
                  type.getClassLoader(), faces, (proxy, method, arguments) -> null);
          Constructor<?> constructor = sample.getClass().getConstructors()[0];
          constructor.setAccessible(true);
          return constructor;
        }
      };

  private static final Set<String> OF_JDBC =
      Stream.of(Connection.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class)
          .flatMap(face -> Stream.of(face.getMethods()))
          .map(Method::getName)
          .collect(Collectors.toSet());

  private static final Object[] NO_ARGUMENTS = {};

  final Link link;
  private final Object target;

  Wrapper(Object target, Link link) {
    this.target = target;
    this.link = link;
  }

  private static Stream<Class<?>> usable(Class<?> face) {
    return Modifier.isPublic(face.getModifiers())
            && !face.isSealed()
            && face.getModule().isExported(face.getPackageName())
        ? Stream.of(face)
        : Stream.of(face.getInterfaces()).flatMap(Wrapper::usable);
  }

  final Object proxy() {
    try {
      return PROXIES.get(target.getClass()).newInstance(this);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A proxy class has no constructor", e);
    }
  }

  /** Takes a call of one of JDBC's own methods. */
  abstract @Nullable Object call(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable;

  /** Says whether the object behind it can run SQL. */
  boolean canWrite() {
    return true;
  }

  @Override
  public final @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    String name = method.getName();
    if (method.getDeclaringClass() == Object.class) {
      return name.equals("equals")
          ? Boolean.valueOf(proxy == arguments[0])
          : forward(method, arguments);
    }
    if (name.equals("unwrap") && arguments.length == 1 && arguments[0] instanceof Class<?> wanted) {
      return wanted.isInstance(proxy) ? proxy : exposed(forward(method, arguments));
    }
    // By name, because a driver's own interface may repeat JDBC's methods.
    return OF_JDBC.contains(name)
        ? call(proxy, method, arguments)
        : exposed(forward(method, arguments));
  }

  private @Nullable Object exposed(@Nullable Object result) {
    if (canWrite()) {
      link.expose();
    }
    return result;
  }

  final @Nullable Object forward(Method method, @Nullable Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
