package dev.molt.internal.format;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The 64 stripes of a service. All keys of a stripe share a Cluster slot, and a set of stripes is
 * the bits of a {@code long}.
 */
public final class Stripes {
  public static final int COUNT = Long.SIZE;
  public static final long ALL = -1L;

  /** Tag {@code i} hashes to within one of slot {@code 256 * i + 128}. */
  private static final List<String> TAGS =
      List.of(
          ("53t j3j if5 kec 574 74b akm 6bk 96a frw 0ip oin d1i 38o 0m0 2nf "
                  + "he6 box 40w c9q hav 7ah 447 67a 1js fcu 0xr gqt 1n3 3me e2j gu4 "
                  + "712 52d cmk 4dm 75r h5l 7av ice 3y7 1za 2k6 8ax wu7 931 2ov 8e8 "
                  + "7d8 5gn 621 41g jc0 qkn 66q i6o 3h5 1kc 2z4 0yb 3lu des o94 802")
              .split(" "));

  private Stripes() {}

  /** Picks a key's stripe. The language fixes {@code String.hashCode}, so all JVMs agree. */
  public static int of(String scope, String key) {
    return ((31 * scope.hashCode() + key.hashCode()) * 0x9E3779B9) >>> 26;
  }

  public static String tag(int stripe) {
    return TAGS.get(stripe);
  }

  public static long only(int stripe) {
    return 1L << stripe;
  }

  public static IntStream in(long stripes) {
    return IntStream.range(0, COUNT).filter(stripe -> (stripes & only(stripe)) != 0);
  }
}
