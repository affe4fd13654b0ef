package dev.molt.internal.codec;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes for each caller what decoding the same bytes again would give, without the serializer. The
 * parts that nobody can change are shared.
 *
 * <pre>{@code
 * Optional<Copier> copier = Copier.of(decode(bytes), decode(bytes));
 * Object own = copier.isPresent() ? copier.get().copy() : decode(bytes);
 * }</pre>
 */
public final class Copier {
  /** Makes one part of a value. {@code made} has the parts so far that are reached twice. */
  interface Part {
    @Nullable Object make(@Nullable Object[] made) throws ReflectiveOperationException;
  }

  /** A part that all callers may share. */
  record Shared(@Nullable Object value) implements Part {
    @Override
    public @Nullable Object make(@Nullable Object[] made) {
      return value;
    }
  }

  /** A whole value in the bytes of Molt's codec. */
  @SuppressWarnings("ArrayRecordComponent") // Only passed on to the codec.
  private record Packed(DefaultCodec codec, byte[] bytes) implements Part {
    @Override
    public Object make(@Nullable Object[] made) throws ReflectiveOperationException {
      return codec.unpack(bytes);
    }
  }

  private static final int PACKED_OVERHEAD = 64;
  private static final Object[] NOTHING = {};

  private final Part root;
  private final int reachedTwice;
  private final long heapBytes;

  /** How many objects each decoding makes anew, scalars aside. */
  private final int objects;

  Copier(Part root, int reachedTwice, long heapBytes, int objects) {
    this.objects = objects;
    this.root = root;
    this.reachedTwice = reachedTwice;
    this.heapBytes = heapBytes;
  }

  /**
   * Takes two results of decoding the same bytes, and keeps the first. What is the same object in
   * both is a singleton, and stays one. Returns nothing if no exact copy can be made.
   */
  public static Optional<Copier> of(Object kept, Object again) {
    try {
      Copier copier = new CopyPlan().of(kept, again);
      return copier.isShared() || Exactness.flaw(kept, copier.copy()) == null
          ? Optional.of(copier)
          : Optional.empty();
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      return Optional.empty();
    }
  }

  /**
   * Does the same, but keeps the value packed by the codec if that is exact and takes half the room
   * or less. Unpacking takes longer than copying, and far less than most serializers do.
   */
  public static Optional<Copier> smallest(Object kept, Object again, DefaultCodec codec) {
    return of(kept, again).map(copier -> copier.packed(kept, codec).orElse(copier));
  }

  private Optional<Copier> packed(Object kept, DefaultCodec codec) {
    try {
      byte[] bytes = codec.pack(kept);
      if (bytes == null || 2L * (bytes.length + PACKED_OVERHEAD) > heapBytes) {
        return Optional.empty();
      }
      // The codec may lose a transient field, or make a second of a singleton.
      return new CopyPlan().of(kept, codec.unpack(bytes)).objects == objects
          ? Optional.of(
              new Copier(new Packed(codec, bytes), 0, bytes.length + PACKED_OVERHEAD, objects))
          : Optional.empty();
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      return Optional.empty();
    }
  }

  /** Says whether a copy runs a codec, which an I/O thread may not. */
  public boolean isPacked() {
    return root instanceof Packed;
  }

  /** Says whether every caller gets the same object. */
  public boolean isShared() {
    return root instanceof Shared;
  }

  public Object copy() {
    try {
      return Objects.requireNonNull(
          root.make(reachedTwice == 0 ? NOTHING : new Object[reachedTwice]));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("A value that was copied before cannot be copied again", e);
    }
  }

  /** Returns roughly how much of the heap this takes. */
  public long heapBytes() {
    return heapBytes;
  }
}
