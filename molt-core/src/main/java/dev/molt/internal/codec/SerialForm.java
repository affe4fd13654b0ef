package dev.molt.internal.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the state of an object whose fields are closed to reflection, as the JDK's are. */
final class SerialForm extends ObjectOutputStream {
  private final List<Object> parts = new ArrayList<>();
  private boolean started;

  private SerialForm(ByteArrayOutputStream bytes) throws IOException {
    super(bytes);
    enableReplaceObject(true);
  }

  /** Returns the objects that the value writes, then the bytes of all else that it writes. */
  static List<Object> partsOf(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (SerialForm out = new SerialForm(bytes)) {
      out.writeObject(value);
      out.flush();
      out.parts.add(bytes.toByteArray());
      return out.parts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected @Nullable Object replaceObject(Object object) {
    if (started) {
      parts.add(object);
      return null;
    }
    started = true;
    return object;
  }
}
