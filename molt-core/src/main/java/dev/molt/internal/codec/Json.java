package dev.molt.internal.codec;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;

/** What the JSON codec needs of Jackson, whose two generations share no types. */
interface Json {

  /** Returns a type such as {@code List<Product>} in Jackson's own form. */
  Type parameterized(Class<?> raw, List<Class<?>> arguments);

  byte[] write(Object value, Type type) throws IOException;

  Object read(byte[] bytes, int offset, int length, Type type) throws IOException;
}
