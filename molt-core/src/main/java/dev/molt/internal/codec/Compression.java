package dev.molt.internal.codec;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Deflater;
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
  private static final int CHUNK = 4096;

  private Compression() {}

  /** Returns the compressed bytes, which for random input are a little longer. */
  public static byte[] compress(byte[] plain) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(plain);
      deflater.finish();
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      byte[] chunk = new byte[CHUNK];
      while (!deflater.finished()) {
        out.write(chunk, 0, deflater.deflate(chunk));
      }
      return out.toByteArray();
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
