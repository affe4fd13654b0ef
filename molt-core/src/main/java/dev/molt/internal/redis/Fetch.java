package dev.molt.internal.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keys of one stripe to be read together, as part of a merged {@code MGET}. It is its own future,
 * because a hit should make no other.
 */
abstract class Fetch<T> extends CompletableFuture<T> {
  /**
   * What fetches must have in common to share a command.
   *
   * @param group their slot, where a command must stay in one
   * @param tracking asks Redis to report later changes, or is null
   * @param reader the script to read by, or null for {@code MGET}
   */
  record Kind(int group, @Nullable Tracking tracking, Script.@Nullable Source reader) {
    private static final Kind COMMONEST = new Kind(0, null, null);

    /** Takes the keys' slot, which does not count on a server that keeps all keys together. */
    static Kind of(Session session, int slot, boolean tracked, Script.@Nullable Source reader) {
      int group = session.abilities.together() ? 0 : slot;
      return group == 0 && !tracked && reader == null
          ? COMMONEST
          : new Kind(group, tracked ? session.tracking : null, reader);
    }
  }

  /** Completes with a byte array or null for each key. */
  static final class Values extends Fetch<byte[][]> {
    private final List<?> keys;

    Values(List<?> keys, Kind kind) {
      super(kind);
      this.keys = keys;
    }

    @Override
    int size() {
      return keys.size();
    }

    @Override
    Object key(int index) {
      return keys.get(index);
    }

    @Override
    void receive(byte[][] values) {
      complete(values);
    }
  }

  final Kind kind;

  Fetch(Kind kind) {
    this.kind = kind;
  }

  abstract int size();

  /** Returns text, bytes or a plain key. */
  abstract Object key(int index);

  /** Runs on the I/O thread, in the order of Redis's replies. */
  abstract void receive(byte[][] values);

  void fail(Throwable failure) {
    completeExceptionally(failure);
  }
}
