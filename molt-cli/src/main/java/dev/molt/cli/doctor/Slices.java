package dev.molt.cli.doctor;

import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Short runs of {@code SCAN} from random cursors, which are random parts of the key table. */
final class Slices {
  static final int KEYS_EACH = 200;

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private Slices() {}

  static ScanCursor randomCursor() {
    return ScanCursor.of(Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE)));
  }

  static ScanArgs size() {
    return ScanArgs.Builder.limit(KEYS_EACH);
  }

  /** Leaves the server to its real clients for a moment. */
  static void pause() {
    LockSupport.parkNanos(PAUSE_NANOS);
  }
}
