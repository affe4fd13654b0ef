package dev.molt.internal.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * Compresses payloads in the zlib format.
 *
 * <pre>{@code
 * byte[] small = Compression.compress(plain);
 * byte[] again = Compression.decompress(small, 0, small.length, 8 << 20);
 * }</pre>
 */
public final class Compression {

  private Compression() {}

  /** Returns the compressed bytes, which for random input are a little longer. */
  public static byte[] compress(byte[] plain) throws IOException {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(plain), deflater)) {
      return in.readAllBytes();
    } finally {
      deflater.end();
    }
  }

  /**
   * Returns the original bytes. No stored length is trusted: memory grows with the real output.
   *
   * @throws IOException if the bytes are damaged or hold more than {@code maxSize}
   */
  public static byte[] decompress(byte[] bytes, int offset, int length, int maxSize)
      throws IOException {
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(bytes, offset, length))) {
      byte[] plain = in.readNBytes(maxSize);
      if (in.read() != -1) {
        throw new IOException("The value expands to more than " + maxSize + " bytes.");
      }
      return plain;
    }
  }
}
