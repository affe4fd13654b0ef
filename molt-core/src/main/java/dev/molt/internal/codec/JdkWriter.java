package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Library;
import dev.molt.internal.library.Substitute;
import dev.molt.spi.UncacheableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the general format: JDK serialization, with a fingerprint for each class. Once a value is
 * written, its classes are allowed.
 *
 * <p>A {@link StandIn} cannot be part of a cycle, as it is resolved only after its parts. So the
 * writer can postpone the fields that lead on from it: they follow the value, and {@link JdkReader}
 * sets them last.
 *
 * <p>The JDK shows {@link #replaceObject} only what a container's {@code writeReplace} returned. So
 * {@link Refills} precede the value, one by one, where the writer knows what each form stands for.
 */
final class JdkWriter extends ObjectOutputStream {

  private final AllowedClasses allowed;
  private final boolean postpones;
  private final Consumer<Field> onUnloaded;
  private final Deque<Object> postponed = new ArrayDeque<>();
  private final Set<Class<?>> met = new HashSet<>();
  private final Budget budget;
  private long objects;
  private @Nullable Class<?> nextRefill;

  private JdkWriter(
      OutputStream out,
      AllowedClasses allowed,
      boolean postpones,
      Consumer<Field> onUnloaded,
      Budget budget)
      throws IOException {
    super(out);
    this.allowed = allowed;
    this.postpones = postpones;
    this.onUnloaded = onUnloaded;
    this.budget = budget;
    enableReplaceObject(true);
  }

  /** Tells {@code onUnloaded} of each field that holds an association that Hibernate left out. */
  static byte[] write(
      byte tag,
      Object value,
      List<Object> refills,
      AllowedClasses allowed,
      boolean postpones,
      Consumer<Field> onUnloaded,
      Budget budget)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    bytes.write(tag);
    try (JdkWriter out = new JdkWriter(bytes, allowed, postpones, onUnloaded, budget)) {
      for (Object container : refills) {
        out.write(0); // Tells the reader that the value is still to come.
        out.nextRefill = container.getClass();
        out.writeObject(container);
        out.nextRefill = null;
      }
      out.writeObject(value);
      while (!out.postponed.isEmpty()) {
        Object owner = out.postponed.remove();
        out.writeObject(owner);
        for (Field field : Shape.of(owner.getClass()).fields()) {
          out.writeObject(Shape.read(field, owner));
        }
      }
      out.writeObject(null);
      allowed.admit(out.met);
    }
    return bytes.toByteArray();
  }

  @Override
  protected void annotateClass(Class<?> type) throws IOException {
    meet(type);
    writeLong(JdkReader.fingerprint(type));
  }

  @Override
  protected void annotateProxyClass(Class<?> type) {
    throw new UncacheableException("The value holds a proxy. Return a record or a class.");
  }

  @Override
  protected Object replaceObject(Object given) {
    budget.checkObjects(given instanceof String ? objects : ++objects);
    Class<?> refill = nextRefill;
    if (refill != null) {
      nextRefill = null;
      meet(refill);
      return new StandIn(refill, List.of(given));
    }
    Object value = Library.of(given).serialFormOf(given);
    Class<?> type = value.getClass();
    if (value instanceof Enum || type.isArray()) {
      return value;
    }
    NonData.check(value);
    for (Field field : Shape.of(type).fields()) {
      Object part = Shape.read(field, value);
      if (part != null && Library.isUnloaded(part)) {
        onUnloaded.accept(field);
      }
    }
    if (BuiltInTypes.isJdk(type) && value instanceof Serializable) {
      return value;
    }
    Substitute substitute = StandIn.substituteOf(type);
    if (substitute != null) {
      meet(type);
      return new StandIn(type, substitute.parts(value));
    }
    if (StandIn.copiesFields(type)) {
      meet(type);
      return new StandIn(type, fieldsOf(value));
    }
    if (!(value instanceof Serializable)) {
      throw new UncacheableException(
          "The value holds a "
              + type.getName()
              + ", which cannot be stored. "
              + (value instanceof Collection || value instanceof Map
                  ? "Copy it into an ordinary collection."
                  : "Cache plain data in its place."));
    }
    return value;
  }

  private void meet(Class<?> type) {
    if (met.add(type)) {
      allowed.requireSafe(type);
    }
  }

  private List<@Nullable Object> fieldsOf(Object value) {
    boolean postpone = postpones && !value.getClass().isRecord();
    if (postpone) {
      postponed.add(value);
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Field field : Shape.of(value.getClass()).fields()) {
      Object part = Shape.read(field, value);
      // Scalars are never postponed: a set may need them for the object's hash code.
      parts.add(postpone && !Scalars.isLeaf(part) ? null : part);
    }
    return parts;
  }
}
