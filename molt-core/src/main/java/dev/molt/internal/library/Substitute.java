package dev.molt.internal.library;

import java.util.List;
import java.util.function.Function;

/** Stores a value whose own fields cannot be stored, as the parts that it can be rebuilt from. */
public record Substitute(Function<Object, List<?>> splitter, Builder builder) {

  /** The parts come from Redis, so a wrong number or type of them may throw anything. */
  public interface Builder {
    Object build(Class<?> type, List<?> parts) throws ReflectiveOperationException;
  }

  public List<?> parts(Object value) {
    return splitter.apply(value);
  }

  public Object build(Class<?> type, List<?> parts) {
    try {
      return builder.build(type, parts);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot rebuild a " + type.getName(), e);
    }
  }
}
