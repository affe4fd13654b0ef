package dev.molt.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Properties of the entry format, over seeded entries. */
class EntryPropertiesTest {
  @Test
  void whatIsWrittenIsRead() {
    forEntries(
        1000,
        entry -> {
          assertThat(Entries.stamp(entry.bytes)).isEqualTo(entry.stamp);
          assertThat(Entries.isStamped(entry.bytes, entry.stamp)).isTrue();
          assertThat(texts(Entries.payloads(entry.bytes))).isEqualTo(texts(entry.payloads));
          assertThat(Entries.write(entry.stamp, Entries.payloads(entry.bytes)))
              .isEqualTo(entry.bytes);
        });
  }

  @Test
  void anEntryIsValidUnderNoOtherTokens() {
    forEntries(
        1000,
        entry -> {
          long[] other = entry.stamp.clone();
          other[entry.random.nextInt(other.length)] ^= 1L << entry.random.nextInt(Long.SIZE);
          assertThat(Entries.isStamped(entry.bytes, other)).isFalse();
          for (int length : new int[] {entry.stamp.length - 1, entry.stamp.length + 1}) {
            assertThat(Entries.isStamped(entry.bytes, Arrays.copyOf(entry.stamp, length)))
                .isFalse();
          }
        });
  }

  @Test
  void noFlippedBitGoesUnnoticedOrGivesAnotherPayload() {
    forEntries(
        30,
        entry -> {
          List<String> written = texts(entry.payloads);
          for (int bit = 0; bit < entry.bytes.length * Byte.SIZE; bit++) {
            byte[] damaged = entry.bytes.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            if (Entries.isStamped(damaged, entry.stamp)) {
              assertThat(texts(Entries.payloads(damaged)))
                  .hasSizeLessThan(written.size())
                  .isSubsetOf(written);
            }
          }
        });
  }

  @Test
  void aCutEntryKeepsOnlyItsWholePayloads() {
    forEntries(
        50,
        entry -> {
          int firstEnds = Entries.write(entry.stamp, entry.payloads.subList(0, 1)).length;
          for (int length = 0; length < entry.bytes.length; length++) {
            assertThat(texts(Entries.payloads(Arrays.copyOf(entry.bytes, length))))
                .isEqualTo(texts(entry.payloads).subList(0, length < firstEnds ? 0 : 1));
          }
        });
  }

  @Test
  void aReloadOfTheSameValueHasAnotherSignatureButHoldsTheSameValue() {
    forEntries(
        1000,
        entry -> {
          Payload payload = entry.payloads.get(0);
          byte[] first = Entries.write(entry.stamp, List.of(payload));
          byte[] reloaded =
              Entries.write(entry.stamp, List.of(payload.timed(payload.loadedAt() + 1, 7)));
          assertThat(Entries.signature(reloaded)).isNotEqualTo(Entries.signature(first));
          assertThat(Entries.holdSameValue(first, reloaded)).isTrue();
          reloaded[reloaded.length - 1 - entry.random.nextInt(payload.length() + 1)]++;
          assertThat(Entries.holdSameValue(first, reloaded)).isFalse();
        });
  }

  private static void forEntries(int seeds, Consumer<Generated> property) {
    for (int seed = 0; seed < seeds; seed++) {
      try {
        property.accept(new Generated(seed));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed, e);
      }
    }
  }

  private static List<String> texts(List<Payload> payloads) {
    return payloads.stream()
        .map(
            p ->
                List.of(
                        p.loadedAt(),
                        p.expiresAt(),
                        p.loadMicros(),
                        p.version(),
                        p.codec(),
                        p.flags(),
                        p.dependencies().parts().stream()
                            .map(part -> part.keys() + Arrays.toString(part.ids()))
                            .toList())
                    + HexFormat.of().formatHex(p.bytes(), p.offset(), p.offset() + p.length()))
        .toList();
  }

  private static final class Generated {
    final SplittableRandom random;
    final long[] stamp;
    final List<Payload> payloads;
    final byte[] bytes;

    Generated(int seed) {
      random = new SplittableRandom(seed);
      stamp = random.longs(random.nextInt(20) == 0 ? 255 : random.nextInt(1, 6)).toArray();
      payloads =
          Stream.generate(() -> payload().with(dependencies()))
              .limit(random.nextInt(1, 3))
              .toList();
      bytes = Entries.write(stamp, payloads);
    }

    private Dependencies dependencies() {
      Name parent = new Name("molt:app:", "g:products");
      return Dependencies.of(
          Stream.generate(() -> new Name(parent.head(), "e:products:" + random.nextInt()))
              .limit(Math.max(0, random.nextInt(-3, 3)))
              .map(name -> Dependency.of(name, random.nextInt(Stripes.COUNT), parent))
              .map(on -> new Dependencies.Item(Dependencies.OWN, on, random.nextLong()))
              .toList());
    }

    private Payload payload() {
      int offset = random.nextInt(4);
      int length = random.nextInt(4) == 0 ? 0 : random.nextInt(60);
      byte[] around = new byte[offset + length + random.nextInt(4)];
      random.nextBytes(around);
      return new Payload(
          random.nextLong(),
          random.nextLong(),
          random.nextInt(),
          random.nextInt(),
          (short) random.nextInt(),
          random.nextInt(256) & ~48, // Those flags say which optional parts follow.
          random.nextBoolean() ? 0 : random.nextLong(),
          around,
          offset,
          length);
    }
  }
}
