package dev.molt.simulation;

import dev.molt.spi.Codec;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;

/** A value. A secret one was rolled back or vetoed, so only its own caller may see it. */
record Row(int key, int version, boolean secret) {
  static final Codec CODEC =
      new Codec() {
        @Override
        public String name() {
          return "row";
        }

        @Override
        public byte[] encode(Object value, Type type) {
          Row row = (Row) value;
          return ByteBuffer.allocate(9)
              .putInt(row.key)
              .putInt(row.version)
              .put((byte) (row.secret ? 1 : 0))
              .array();
        }

        @Override
        public Object decode(byte[] bytes, int offset, int length, Type type) {
          ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
          return new Row(in.getInt(), in.getInt(), in.get() == 1);
        }
      };

  Row asSecret() {
    return new Row(key, version, true);
  }
}
