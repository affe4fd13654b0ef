package dev.molt.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.molt.spi.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** The bytes that each thread of this JVM had allocated at one moment. */
record Allocated(Map<Long, Long> byThread) {
  private static final int DECODE_PASSES = 20;

  /** Keeps the JIT compiler from leaving out a value that nobody uses. */
  private static final AtomicReference<Object> SINK = new AtomicReference<>();

  static Allocated now() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    if (!threads.isThreadAllocatedMemoryEnabled()) {
      throw new IllegalStateException("This JVM does not count the bytes that threads allocate.");
    }
    long[] ids = threads.getAllThreadIds();
    long[] bytes = threads.getThreadAllocatedBytes(ids);
    Map<Long, Long> byThread = new HashMap<>();
    for (int i = 0; i < ids.length; i++) {
      // A thread that has just ended has -1.
      if (bytes[i] >= 0) {
        byThread.put(ids[i], bytes[i]);
      }
    }
    return new Allocated(byThread);
  }

  /** Goes thread by thread, or one that ended meanwhile would take its whole life off the sum. */
  long since(Allocated earlier) {
    return byThread.entrySet().stream()
        .mapToLong(thread -> thread.getValue() - earlier.byThread.getOrDefault(thread.getKey(), 0L))
        .sum();
  }

  /** Returns what Molt's default codec allocates to decode one value, once it is compiled. */
  static double byDecoding(Value value) {
    Codec codec = InProcess.defaultCodec();
    Type type = value.type();
    try {
      List<byte[]> encoded = new ArrayList<>();
      for (int key = 0; key < value.usualKeys; key++) {
        encoded.add(codec.encode(value.of(key), type));
      }
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      // The least is taken, since whatever is subtracted here counts in Molt's favour.
      long least = Long.MAX_VALUE;
      for (int pass = 0; pass < DECODE_PASSES; pass++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (byte[] bytes : encoded) {
          SINK.set(codec.decode(bytes, 0, bytes.length, type));
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      return (double) least / encoded.size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
