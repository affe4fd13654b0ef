package dev.molt.internal.library;

import static dev.molt.internal.library.Reflection.call;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Protobuf's messages and Guava's collections. */
final class Google implements Library {
  private static final String PROTOBUF = "com.google.protobuf.";

  @Override
  public boolean owns(Class<?> type) {
    return type.getName().startsWith("com.google.common.") || hasOpaqueFields(type);
  }

  @Override
  public boolean hasOpaqueFields(Class<?> type) {
    return type.getName().startsWith(PROTOBUF) || Reflection.isA(type, PROTOBUF + "MessageLite");
  }

  /** Protobuf's own serial form initialises whichever class its bytes name. */
  @Override
  public Object serialFormOf(Object value) {
    return value.getClass().getName().equals(PROTOBUF + "GeneratedMessageLite$SerializedForm")
        ? Reflection.resolve(value)
        : value;
  }

  @Override
  public @Nullable Substitute substituteOf(Class<?> type) {
    boolean message = Reflection.isA(type, PROTOBUF + "MessageLite");
    if (!message && !Reflection.isA(type, PROTOBUF + "ByteString")) {
      return null;
    }
    return new Substitute(
        value -> List.of(call(value, "toByteArray")),
        (c, parts) ->
            (message ? c : Class.forName(PROTOBUF + "ByteString", false, c.getClassLoader()))
                .getMethod(message ? "parseFrom" : "copyFrom", byte[].class)
                .invoke(null, parts.get(0)));
  }

  @Override
  public @Nullable Object contentOf(Object value) {
    String name = value.getClass().getName();
    return name.startsWith("com.google.common.collect.")
            && (name.endsWith("Multimap") || name.endsWith("Table"))
        ? call(value, name.endsWith("Table") ? "rowMap" : "asMap")
        : null;
  }
}
