package dev.molt.internal.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores a value whose own fields cannot be stored, as the parts that it can be rebuilt from. */
interface Substitute {

  List<@Nullable Object> parts(Object value);

  /** The parts come from Redis, so a wrong number or type of them may throw anything. */
  Object build(Class<?> type, List<@Nullable Object> parts) throws ReflectiveOperationException;
}
