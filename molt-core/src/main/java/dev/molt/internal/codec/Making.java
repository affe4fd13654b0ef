package dev.molt.internal.codec;

import dev.molt.internal.library.Reflection;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to make an object of an {@linkplain Shape#open open} class from the values of all its fields.
 *
 * @param constructor a record's takes the values in this order; any other runs no code of the class
 */
record Making(List<Field> fields, Constructor<?> constructor) {
  private static final ClassValue<Making> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Making computeValue(Class<?> type) {
          try {
            return inspect(type);
          } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException(e);
          }
        }
      };

  static Making of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  private static Making inspect(Class<?> type) throws ReflectiveOperationException {
    Shape shape = Shape.of(type);
    List<Field> all = Stream.concat(shape.fields().stream(), shape.transients().stream()).toList();
    if (!type.isRecord()) {
      return new Making(all, Reflection.allocatorOf(type));
    }
    List<Field> components =
        Stream.of(type.getRecordComponents())
            .flatMap(
                component ->
                    all.stream().filter(field -> field.getName().equals(component.getName())))
            .toList();
    return new Making(components, Reflection.canonicalConstructorOf(type, components));
  }

  List<@Nullable Object> valuesOf(Object owner) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    fields.forEach(field -> values.add(Shape.read(field, owner)));
    return values;
  }
}
