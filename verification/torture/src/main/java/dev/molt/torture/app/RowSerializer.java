package dev.molt.torture.app;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.molt.torture.ledger.Row;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;

/** The application's own bytes, which no codec of Molt's writes. Equal rows have equal bytes. */
final class RowSerializer implements RedisSerializer<Row> {
  private final Runnable onRead;

  RowSerializer(Runnable onRead) {
    this.onRead = onRead;
  }

  @Override
  public byte @Nullable [] serialize(@Nullable Row row) {
    return row == null
        ? null
        : ("row " + row.id() + " " + row.version() + " " + row.doomed()).getBytes(US_ASCII);
  }

  @Override
  public @Nullable Row deserialize(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    onRead.run();
    return parse(bytes);
  }

  static Row parse(byte[] bytes) {
    String text = new String(bytes, US_ASCII);
    String[] fields = text.split(" ", -1);
    if (fields.length != 4 || !fields[0].equals("row")) {
      throw new SerializationException("Not a row: " + text);
    }
    return new Row(
        Integer.parseInt(fields[1]), Long.parseLong(fields[2]), Boolean.parseBoolean(fields[3]));
  }
}
