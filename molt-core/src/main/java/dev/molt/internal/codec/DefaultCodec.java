package dev.molt.internal.codec;

import dev.molt.spi.Codec;
import java.io.IOException;
import java.lang.reflect.Type;

/** The default codec. */
public final class DefaultCodec implements Codec {
  private final AllowedClasses allowed;
  private final ClassLoader loader;

  /** Takes the classes that may be stored and the loader that finds them. */
  public DefaultCodec(AllowedClasses allowed, ClassLoader loader) {
    this.allowed = allowed;
    this.loader = loader;
  }

  @Override
  public String name() {
    return "molt";
  }

  @Override
  public byte[] encode(Object value, Type type) throws IOException {
    throw new IOException("The formats are not written yet: " + allowed + loader);
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length, Type type) throws IOException {
    throw new IOException("The formats are not written yet.");
  }
}
