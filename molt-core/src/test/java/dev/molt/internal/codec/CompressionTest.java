package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CompressionTest {
  @Test
  void bytesComeBackUpToExactlyTheCap() throws IOException {
    for (int size : new int[] {0, 1, 4096, 100_000}) {
      byte[] plain = new byte[size];
      new Random(size).nextBytes(plain);
      byte[] small = Compression.compress(plain);
      byte[] entry = ByteBuffer.allocate(small.length + 9).put(new byte[4]).put(small).array();

      assertThat(Compression.decompress(entry, 4, small.length, size)).isEqualTo(plain);
    }
  }

  @Test
  void outputPastTheCapIsRefusedBeforeItIsAllocated() throws IOException {
    byte[] small = Compression.compress(new byte[32 << 20]);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThatIOException()
        .isThrownBy(() -> Compression.decompress(small, 0, small.length, 1000))
        .withMessageContaining("1000");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
    assertThat(small).hasSizeLessThan(1 << 20);
  }

  @Test
  void everyTruncationIsRefused() throws IOException {
    byte[] small = Compression.compress(new byte[100]);
    for (int length = 0; length < small.length; length++) {
      int cut = length;
      assertThatIOException().isThrownBy(() -> Compression.decompress(small, 0, cut, 1000));
    }
  }
}
