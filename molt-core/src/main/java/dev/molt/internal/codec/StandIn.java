package dev.molt.internal.codec;

import dev.molt.internal.library.Substitute;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.fory.reflect.ObjectInstantiators;
import org.jspecify.annotations.Nullable;

/** Takes the place, in the JDK's format, of an object that the JDK would refuse or damage. */
final class StandIn implements Serializable {
  private static final long serialVersionUID = 1L;

  private transient Class<?> type;
  private final @Nullable Object[] parts;

  StandIn(Class<?> type, List<?> parts) {
    this.type = type;
    this.parts = parts.toArray();
  }

  /** Returns how a type is stored if not field by field. */
  static @Nullable Substitute substituteOf(Class<?> type) {
    Substitute container = Containers.substituteOf(type);
    return container != null ? container : Substitutes.of(type);
  }

  /** Returns whether a type is stored as the values of its {@link Shape#fields}. */
  static boolean copiesFields(Class<?> type) {
    Shape shape = Shape.of(type);
    return shape.open()
        && !shape.hooked()
        && !NonData.refuses(type)
        && (!Serializable.class.isAssignableFrom(type)
            || shape.fields().stream().anyMatch(Shape::isSkippedByJdk));
  }

  /** Writes the class by name, as its descriptor would bring those of its superclasses along. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(type.getName());
    out.writeLong(JdkReader.fingerprint(type));
  }

  @SuppressWarnings(
      "BanSerializableRead") // Only a JdkReader, which checks classes, gets past the cast.
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    JdkReader in = (JdkReader) stream;
    in.defaultReadObject();
    type = in.unchangedClass((String) in.readObject());
  }

  private Object readResolve() throws ObjectStreamException {
    Substitute substitute = substituteOf(type);
    if (substitute != null) {
      return substitute.build(type, Arrays.asList(parts));
    }
    List<Field> fields = Shape.of(type).fields();
    boolean refilled = Refills.canBuild(type);
    if (refilled ? parts.length != 1 : (!copiesFields(type) || fields.size() != parts.length)) {
      throw new InvalidObjectException(type.getName() + " is not stored this way.");
    }
    try {
      if (refilled) {
        return Refills.build(type, Objects.requireNonNull(parts[0]));
      }
      if (type.isRecord()) {
        return newRecord(fields.stream().map(Field::getName).toList());
      }
      Object value = ObjectInstantiators.getObjectInstantiator(type).newInstance();
      for (int i = 0; i < parts.length; i++) {
        fields.get(i).set(value, parts[i]);
      }
      return value;
    } catch (ReflectiveOperationException e) {
      throw new InvalidObjectException("Cannot rebuild a " + type.getName());
    }
  }

  private Object newRecord(List<String> names) throws ReflectiveOperationException {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return constructor.newInstance(
        components.stream().map(c -> parts[names.indexOf(c.getName())]).toArray());
  }
}
