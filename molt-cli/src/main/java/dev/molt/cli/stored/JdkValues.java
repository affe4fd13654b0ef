package dev.molt.cli.stored;

import dev.molt.cli.stored.JavaStream.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells the JDK's common values and collections from their serial forms, which are part of its
 * API.
 */
final class JdkValues {
  private static final byte INSTANT = 2;
  private static final byte LOCAL_DATE = 3;
  private static final byte LOCAL_DATE_TIME = 5;

  private JdkValues() {}

  /** Takes an object's fields, and what its class has written besides. */
  static Optional<String> spell(String type, Map<String, Object> fields, List<Object> extras) {
    Function<String, Object> field = name -> Objects.requireNonNull(fields.get(name));
    return Optional.ofNullable(
            switch (type) {
              case "java.lang.Boolean",
                  "java.lang.Byte",
                  "java.lang.Character",
                  "java.lang.Short",
                  "java.lang.Integer",
                  "java.lang.Long",
                  "java.lang.Float",
                  "java.lang.Double" ->
                  field.apply("value");
              case "java.math.BigInteger" ->
                  new BigInteger(
                      (int) field.apply("signum"), ((Bytes) field.apply("magnitude")).all());
              case "java.math.BigDecimal" ->
                  new BigDecimal(
                      new BigInteger((String) field.apply("intVal")), (int) field.apply("scale"));
              case "java.util.UUID" ->
                  new UUID((long) field.apply("mostSigBits"), (long) field.apply("leastSigBits"));
              case "java.util.Date", "java.sql.Timestamp" ->
                  Instant.ofEpochMilli(bytesOf(extras).getLong());
              case "java.time.Ser" -> time(bytesOf(extras));
              default ->
                  type.startsWith("java.util.") && !extras.isEmpty()
                      ? collection(type, fields, extras)
                      : null;
            })
        .map(Object::toString);
  }

  private static ByteBuffer bytesOf(List<Object> extras) {
    return ByteBuffer.wrap(((Bytes) extras.get(0)).all());
  }

  private static @Nullable Object time(ByteBuffer in) {
    byte kind = in.get();
    if (kind == INSTANT) {
      return Instant.ofEpochSecond(in.getLong(), in.getInt());
    }
    if (kind != LOCAL_DATE && kind != LOCAL_DATE_TIME) {
      return null;
    }
    LocalDate date = LocalDate.of(in.getInt(), in.get(), in.get());
    if (kind == LOCAL_DATE) {
      return date;
    }
    // The last part that is not zero is stored inverted.
    int[] parts = new int[4];
    for (int i = 0; in.hasRemaining(); i++) {
      int part = i < 3 ? in.get() : in.getInt();
      parts[i] = part < 0 ? ~part : part;
    }
    return date.atTime(LocalTime.of(parts[0], parts[1], parts[2], parts[3]));
  }

  private static String collection(String type, Map<String, Object> fields, List<Object> extras) {
    List<Object> elements = extras.stream().filter(one -> !(one instanceof Bytes)).toList();
    boolean isMap =
        type.endsWith("Map")
            || (type.equals("java.util.CollSer") && Objects.equals(fields.get("tag"), 3));
    return isMap
        ? JavaStream.join(
            "{",
            IntStream.range(0, elements.size() / 2)
                .mapToObj(i -> elements.get(2 * i) + "=" + elements.get(2 * i + 1))
                .toList(),
            "}")
        : JavaStream.join("[", elements, "]");
  }
}
