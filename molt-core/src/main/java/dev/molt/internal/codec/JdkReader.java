package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what {@link JdkWriter} wrote, loading only allowed classes, in bounded memory. */
final class JdkReader extends ObjectInputStream {
  /** A stand-in and its array of parts are two levels. */
  private static final int MAX_DEPTH = 2 * Survey.MAX_DEPTH + 10;

  /** A hash table has up to eight slots for an element, which takes a byte at least. */
  private static final int SLOTS_PER_BYTE = 8;

  /** The classes that the application's loader need not find by name. */
  private static final Map<String, Class<?>> FIXED =
      Stream.<Class<?>>of(
              StandIn.class,
              boolean.class,
              char.class,
              byte.class,
              short.class,
              int.class,
              long.class,
              float.class,
              double.class,
              void.class)
          .collect(Collectors.toUnmodifiableMap(Class::getName, type -> type));

  private final AllowedClasses allowed;
  private final ClassLoader loader;
  private long slotsLeft;

  private JdkReader(
      byte[] bytes, int offset, int length, AllowedClasses allowed, ClassLoader loader)
      throws IOException {
    super(new ByteArrayInputStream(bytes, offset, length));
    this.allowed = allowed;
    this.loader = loader;
    this.slotsLeft = (long) SLOTS_PER_BYTE * length;
    ObjectInputFilter jvmWide = getObjectInputFilter();
    setObjectInputFilter(
        jvmWide == null ? this::limit : ObjectInputFilter.merge(this::limit, jvmWide));
  }

  /** Takes the bytes that follow the tag. */
  @SuppressWarnings("BanSerializableRead") // resolveClass() admits allowed classes only.
  static Object read(
      byte[] bytes, int offset, int length, AllowedClasses allowed, ClassLoader loader)
      throws IOException, ReflectiveOperationException {
    try (JdkReader in = new JdkReader(bytes, offset, length, allowed, loader)) {
      while (in.read() >= 0) {
        in.readObject(); // A refilled container, which the value refers back to.
      }
      Object value = in.readObject();
      for (Object owner = in.readObject(); owner != null; owner = in.readObject()) {
        Class<?> type = owner.getClass();
        if (!StandIn.copiesFields(type) || StandIn.substituteOf(type) != null) {
          throw new InvalidClassException(type.getName(), "it has no postponed fields");
        }
        for (Field field : Shape.of(type).fields()) {
          field.set(owner, in.readObject());
        }
      }
      return value;
    }
  }

  /** The JDK keeps its own serial forms compatible, and an enum is stored by name. */
  static long fingerprint(Class<?> type) {
    return BuiltInTypes.isJdk(type) || type.isEnum() || type.isArray()
        ? 0
        : Shape.of(type).fingerprint();
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass stored) throws IOException {
    return unchangedClass(stored.getName());
  }

  /** Loads an allowed class and compares it with the fingerprint that comes next. */
  Class<?> unchangedClass(String name) throws IOException {
    if (!allowed.allows(name)) {
      throw new IOException("The value names a class that is not allowed.");
    }
    Class<?> type;
    try {
      type = FIXED.containsKey(name) ? FIXED.get(name) : Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      // Not passed on as it is: the JDK would then skip an absent superclass and lose its fields.
      throw new IOException("The value names a class that is gone.", e);
    }
    if (readLong() != fingerprint(type)) {
      throw new InvalidClassException(name, "it has changed since the value was stored");
    }
    return type;
  }

  @Override
  protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
    throw new IOException("The value names a proxy.");
  }

  private Status limit(ObjectInputFilter.FilterInfo info) {
    slotsLeft -= Math.max(0, info.arrayLength());
    return slotsLeft < 0 || info.depth() > MAX_DEPTH ? Status.REJECTED : Status.UNDECIDED;
  }
}
