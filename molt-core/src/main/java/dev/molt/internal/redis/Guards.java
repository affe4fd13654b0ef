package dev.molt.internal.redis;

import dev.molt.internal.format.PlainKey;
import io.lettuce.core.cluster.SlotHash;

/** Names the key that fences a plain key's write on Cluster, in the plain key's own slot. */
final class Guards {
  /** For each slot, the smallest number whose base-36 text hashes to it. */
  private static final int[] TAGS = tags();

  private Guards() {}

  static String of(PlainKey plain) {
    return plain.guard(text(TAGS[Primaries.slotOf(plain)]));
  }

  private static int[] tags() {
    int[] tags = new int[SlotHash.SLOT_COUNT];
    for (int number = 1, missing = tags.length; missing > 0; number++) {
      int slot = SlotHash.getSlot(text(number));
      if (tags[slot] == 0) {
        tags[slot] = number;
        missing--;
      }
    }
    return tags;
  }

  private static String text(int number) {
    return Integer.toString(number, Character.MAX_RADIX);
  }
}
