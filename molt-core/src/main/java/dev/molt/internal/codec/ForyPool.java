package dev.molt.internal.codec;

import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.fory.Fory;
import org.jspecify.annotations.Nullable;

/**
 * Lends a few Fory instances to any number of threads. Fory's own pool builds all of its instances
 * at once, and fails a thread that was interrupted.
 */
final class ForyPool {
  private final Supplier<Fory> factory;
  private final Slot[] slots;

  private static final class Slot {
    final ReentrantLock lock = new ReentrantLock();
    @Nullable Fory fory;
  }

  ForyPool(Supplier<Fory> factory) {
    this.factory = factory;
    this.slots = new Slot[Math.min(64, 2 * Runtime.getRuntime().availableProcessors() + 2)];
    Arrays.setAll(slots, i -> new Slot());
  }

  <T> T use(Function<Fory, T> work) {
    Slot slot = acquire();
    try {
      if (slot.fory == null) {
        slot.fory = factory.get();
      }
      return work.apply(slot.fory);
    } finally {
      slot.lock.unlock();
    }
  }

  /** Prefers the first slots, so that no more instances are built than ever run at once. */
  @SuppressWarnings("LockNotBeforeTry") // use() unlocks.
  private Slot acquire() {
    for (Slot slot : slots) {
      // Also skips the slot of this thread, should a value's constructor read a cache.
      if (!slot.lock.isLocked() && slot.lock.tryLock()) {
        return slot;
      }
    }
    Slot slot = slots[Math.floorMod(System.identityHashCode(Thread.currentThread()), slots.length)];
    if (slot.lock.isHeldByCurrentThread()) {
      throw new IllegalStateException("Decoding one value needs another, and no decoder is free.");
    }
    slot.lock.lock();
    return slot;
  }
}
