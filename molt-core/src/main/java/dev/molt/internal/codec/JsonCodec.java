package dev.molt.internal.codec;

import dev.molt.spi.Codec;
import dev.molt.spi.SettingException;

/** The JSON codec. */
public final class JsonCodec {
  private JsonCodec() {}

  /** Takes the classes that may be stored and the loader that finds them. */
  public static Codec create(AllowedClasses allowed, ClassLoader loader) {
    throw new SettingException("codec", "cannot be json yet.");
  }
}
