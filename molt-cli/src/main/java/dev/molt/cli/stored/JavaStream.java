package dev.molt.cli.stored;

import static java.io.ObjectStreamConstants.SC_EXTERNALIZABLE;
import static java.io.ObjectStreamConstants.SC_WRITE_METHOD;
import static java.io.ObjectStreamConstants.TC_ARRAY;
import static java.io.ObjectStreamConstants.TC_BLOCKDATA;
import static java.io.ObjectStreamConstants.TC_BLOCKDATALONG;
import static java.io.ObjectStreamConstants.TC_CLASS;
import static java.io.ObjectStreamConstants.TC_CLASSDESC;
import static java.io.ObjectStreamConstants.TC_ENDBLOCKDATA;
import static java.io.ObjectStreamConstants.TC_ENUM;
import static java.io.ObjectStreamConstants.TC_LONGSTRING;
import static java.io.ObjectStreamConstants.TC_NULL;
import static java.io.ObjectStreamConstants.TC_OBJECT;
import static java.io.ObjectStreamConstants.TC_REFERENCE;
import static java.io.ObjectStreamConstants.TC_STRING;
import static java.io.ObjectStreamConstants.baseWireHandle;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Spells out what Java serialization has written. It loads no class and makes no object of it. */
final class JavaStream {
  private static final int HEADER = 0xACED0005;
  private static final int DEEPEST = 100;
  private static final int LONGEST = 100_000;

  private record Field(char kind, String name) {}

  private record Type(String name, int flags, List<Field> fields, @Nullable Type parent) {
    String simpleName() {
      return name.replaceFirst(".*[.$]", "");
    }
  }

  private final DataInputStream in;
  private final List<Object> handles = new ArrayList<>();
  private int depth;

  private JavaStream(byte[] bytes) {
    in = new DataInputStream(new ByteArrayInputStream(bytes));
  }

  /** Returns nothing for other bytes, and for the rare stream that only its classes can explain. */
  static Optional<String> spell(byte[] bytes) {
    try {
      JavaStream stream = new JavaStream(bytes);
      return stream.in.readInt() == HEADER
          ? Optional.of(stream.next().toString())
          : Optional.empty();
    } catch (IOException | RuntimeException unreadable) {
      return Optional.empty();
    }
  }

  private Object next() throws IOException {
    return read(in.readByte());
  }

  /** Returns a {@link Type}, the bytes of an array or a block, or the spelling of anything else. */
  private Object read(byte code) throws IOException {
    if (++depth > DEEPEST) {
      throw new IOException("Too deep");
    }
    Object found =
        switch (code) {
          case TC_NULL -> "null";
          case TC_REFERENCE -> handles.get(in.readInt() - baseWireHandle);
          case TC_STRING -> handle('"' + in.readUTF() + '"');
          case TC_LONGSTRING ->
              handle('"' + new String(in.readNBytes((int) in.readLong()), UTF_8) + '"');
          case TC_BLOCKDATA -> new Bytes(in.readNBytes(in.readUnsignedByte()));
          case TC_BLOCKDATALONG -> new Bytes(in.readNBytes(in.readInt()));
          case TC_CLASSDESC -> type();
          case TC_CLASS -> handle(((Type) next()).name);
          case TC_ENUM, TC_ARRAY, TC_OBJECT -> instance(code, (Type) next());
          default -> throw new IOException("Unknown code");
        };
    depth--;
    return found;
  }

  @SuppressWarnings("ArrayRecordComponent") // Only shown.
  record Bytes(byte[] all) {
    @Override
    public String toString() {
      return "0x"
          + HexFormat.of().formatHex(all, 0, Math.min(all.length, 64))
          + (all.length > 64 ? "..." : "");
    }
  }

  private Object handle(Object value) {
    handles.add(value);
    return value;
  }

  private Type type() throws IOException {
    String name = in.readUTF();
    in.readLong();
    int at = handles.size();
    handles.add("");
    int flags = in.readByte();
    List<Field> fields = new ArrayList<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      Field field = new Field((char) in.readByte(), in.readUTF());
      fields.add(field);
      if (field.kind == 'L' || field.kind == '[') {
        next();
      }
    }
    extras();
    Type type = new Type(name, flags, fields, next() instanceof Type parent ? parent : null);
    handles.set(at, type);
    return type;
  }

  private List<Object> extras() throws IOException {
    List<Object> all = new ArrayList<>();
    for (byte code = in.readByte(); code != TC_ENDBLOCKDATA; code = in.readByte()) {
      all.add(read(code));
    }
    return all;
  }

  /** A reference back to an object that is still being read shows only its class. */
  private Object instance(byte code, Type type) throws IOException {
    int at = handles.size();
    handles.add("(the " + type.simpleName() + " above)");
    Object found =
        code == TC_ENUM
            ? next().toString().replace("\"", "")
            : code == TC_ARRAY ? array(type) : object(type);
    handles.set(at, found);
    return found;
  }

  private Object array(Type type) throws IOException {
    int length = in.readInt();
    if (type.name.equals("[B")) {
      return new Bytes(in.readNBytes(length));
    }
    List<Object> elements = new ArrayList<>();
    while (elements.size() < length) {
      elements.add(value(type.name.charAt(1)));
    }
    return join("[", elements, "]");
  }

  private Object object(Type type) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    List<Object> extras = new ArrayList<>();
    if ((type.flags & SC_EXTERNALIZABLE) != 0) {
      extras.addAll(extras());
    } else {
      readFields(type, fields, extras);
    }
    return JdkValues.spell(type.name, fields, extras)
        .orElseGet(
            () -> {
              List<Object> parts = new ArrayList<>(fields.entrySet());
              parts.addAll(extras);
              return join(type.simpleName() + "{", parts, "}");
            });
  }

  private void readFields(Type type, Map<String, Object> fields, List<Object> extras)
      throws IOException {
    if (type.parent != null) {
      readFields(type.parent, fields, extras);
    }
    for (Field field : type.fields) {
      fields.put(field.name, value(field.kind));
    }
    if ((type.flags & SC_WRITE_METHOD) != 0) {
      extras.addAll(extras());
    }
  }

  private Object value(char kind) throws IOException {
    return switch (kind) {
      case 'Z' -> in.readBoolean();
      case 'B' -> in.readByte();
      case 'C' -> in.readChar();
      case 'S' -> in.readShort();
      case 'I' -> in.readInt();
      case 'J' -> in.readLong();
      case 'F' -> in.readFloat();
      case 'D' -> in.readDouble();
      default -> next();
    };
  }

  /** References can make a short stream spell a huge text, so each spelling is cut off. */
  static String join(String start, List<?> parts, String end) {
    StringJoiner text = new StringJoiner(", ", start, end);
    for (Object part : parts) {
      String spelling = part.toString();
      if (text.length() + spelling.length() > LONGEST) {
        return text.add(spelling.substring(0, Math.min(spelling.length(), 200)) + "...").toString();
      }
      text.add(spelling);
    }
    return text.toString();
  }
}
