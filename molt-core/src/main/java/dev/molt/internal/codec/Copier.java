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

  private static final Object[] NOTHING = {};

  private final Part root;
  private final int reachedTwice;
  private final long heapBytes;

  Copier(Part root, int reachedTwice, long heapBytes) {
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
