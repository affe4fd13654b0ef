package dev.molt.internal.codec;

import dev.molt.spi.Codec;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A codec that reads each value back before it is stored, which takes several times its memory. */
public interface CheckingCodec extends Codec {
  /** Returns null, without that check, for a value that is larger than the given size. */
  byte @Nullable [] encode(Object value, Type type, long mostBytes);

  @Override
  default byte[] encode(Object value, Type type) {
    return Objects.requireNonNull(encode(value, type, Long.MAX_VALUE));
  }
}
