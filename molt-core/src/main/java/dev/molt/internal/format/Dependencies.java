package dev.molt.internal.format;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a stored value was built from, with the id that each dependency had. It is a view of stored
 * bytes that is parsed on first use.
 *
 * <pre>
 * dependencies = length:4 group*
 * group        = molt:4 head:text parent:text wide:1 count:2 (stripe:1 name:text id:8)*
 * </pre>
 */
public final class Dependencies {
  /** The dependencies of most values. */
  public static final Dependencies NONE = new Dependencies(new byte[0], 0, 0);

  /** No value lists more, so that a hit's cost is bounded. */
  public static final int MOST = 4096;

  /** Stands for the Molt whose entry has the list. */
  public static final int OWN = 0;

  private static final int LONGEST_NAMES = 20_000;

  /**
   * One dependency with its id.
   *
   * @param molt identifies the Molt that has it, or is {@link #OWN}
   */
  public record Item(int molt, Dependency on, long id) {}

  /** The dependencies that one Molt has, with their Redis keys and ids in the same order. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, never changed.
  public record Part(
      int molt, List<Dependency> all, List<String> keys, long[] ids, List<Namespace> namespaces) {
    private static Part of(List<Item> items) {
      List<Dependency> all = items.stream().map(Item::on).toList();
      return new Part(
          items.get(0).molt,
          all,
          all.stream().map(Dependency::key).toList(),
          items.stream().mapToLong(Item::id).toArray(),
          all.stream().map(on -> new Namespace(on.name().head())).distinct().toList());
    }
  }

  private final byte[] bytes;
  private final int from;
  private final int to;
  private volatile @Nullable List<Part> parts;

  private Dependencies(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  /** Says whether a dependency's names fit the stored form, whatever characters they have. */
  public static boolean canList(Dependency on) {
    return on.name().head().length() + on.name().tail().length() + on.parent().tail().length()
        <= LONGEST_NAMES;
  }

  /** Returns the stored form of items that {@link #canList} accepts. */
  public static Dependencies of(List<Item> items) {
    Map<List<Object>, List<Item>> groups = new LinkedHashMap<>();
    for (Item item : items) {
      groups
          .computeIfAbsent(
              List.of(item.molt, item.on.parent(), item.on.wide()), group -> new ArrayList<>())
          .add(item);
    }
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(buffer)) {
      for (List<Item> group : groups.values()) {
        write(group, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Dependencies(buffer.toByteArray(), 0, buffer.size());
  }

  private static void write(List<Item> group, DataOutputStream out) throws IOException {
    Item first = group.get(0);
    Name parent = first.on.parent();
    out.writeInt(first.molt);
    out.writeUTF(parent.head());
    out.writeUTF(parent.tail());
    out.writeBoolean(first.on.wide());
    out.writeShort(group.size());
    for (Item item : group) {
      out.writeByte(item.on.stripe());
      out.writeUTF(item.on.name().equals(parent) ? "" : item.on.name().tail());
      out.writeLong(item.id);
    }
  }

  /**
   * Returns the list at the buffer's position, and moves past it.
   *
   * @throws BufferUnderflowException if it does not end before the buffer's limit
   */
  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  static Dependencies read(ByteBuffer in) {
    int length = in.getInt();
    if (length <= 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    int from = in.position();
    in.position(from + length);
    return new Dependencies(in.array(), from, from + length);
  }

  void writeTo(ByteBuffer out) {
    if (!isEmpty()) {
      out.putInt(to - from).put(bytes, from, to - from);
    }
  }

  /** Returns how many bytes it adds to an entry. */
  public int size() {
    return isEmpty() ? 0 : Integer.BYTES + to - from;
  }

  public boolean isEmpty() {
    return from == to;
  }

  /** Returns a list that is current only while both are. */
  public Dependencies and(Dependencies other) {
    if (isEmpty() || other.isEmpty() || equals(other)) {
      return isEmpty() ? other : this;
    }
    ByteBuffer both = ByteBuffer.allocate(to - from + other.to - other.from);
    both.put(bytes, from, to - from).put(other.bytes, other.from, other.to - other.from);
    return new Dependencies(both.array(), 0, both.capacity());
  }

  /** Returns the same list without the rest of its entry's bytes, for keeping. */
  public Dependencies detached() {
    return to - from == bytes.length
        ? this
        : new Dependencies(Arrays.copyOfRange(bytes, from, to), 0, to - from);
  }

  /** Returns no part for damaged bytes, so a list that is not empty and has none is invalid. */
  public List<Part> parts() {
    List<Part> known = parts;
    if (known == null) {
      known =
          items().stream().collect(Collectors.groupingBy(Item::molt)).values().stream()
              .map(Part::of)
              .toList();
      parts = known;
    }
    return known;
  }

  private List<Item> items() {
    List<Item> items = new ArrayList<>();
    try (DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(bytes, from, to - from))) {
      while (in.available() > 0) {
        int molt = in.readInt();
        Name parent = new Name(in.readUTF(), in.readUTF());
        boolean wide = in.readBoolean();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
          int stripe = in.readUnsignedByte();
          String tail = in.readUTF();
          if (stripe >= Stripes.COUNT || items.size() == MOST) {
            return List.of();
          }
          Name name = tail.isEmpty() ? parent : new Name(parent.head(), tail);
          items.add(new Item(molt, new Dependency(name, stripe, parent, wide), in.readLong()));
        }
      }
      return items;
    } catch (IOException damaged) {
      return List.of();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dependencies list
        && Arrays.equals(bytes, from, to, list.bytes, list.from, list.to);
  }

  @Override
  public int hashCode() {
    return Hashes.crc32c(bytes, from, to - from);
  }
}
