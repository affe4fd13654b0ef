package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.Colour;
import dev.molt.internal.codec.Model.Dto;
import dev.molt.internal.codec.Model.Pair;
import dev.molt.internal.codec.Model.Typed;
import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded values, judged by their own equals, which tells 1 from 1L and a list from a set. */
class GeneratedValuesTest {
  private static final List<String> ZONES = ZoneId.getAvailableZoneIds().stream().sorted().toList();
  private static final List<String> LOCALES =
      List.of("en", "sr-Latn-RS", "th-TH-u-nu-thai", "de-CH-1996", "und", "he");

  private final Random random = new Random(20240607);
  private final List<Object> made = new ArrayList<>();

  @Test
  void defaultCodecReturnsEveryValueEqual() throws IOException {
    Codec writer = Codecs.standard();
    Codec reader = Codecs.standard();
    int[] formats = new int[4];
    for (int i = 0; i < 4000; i++) {
      Object value = next();
      byte[] bytes = writer.encode(value, Object.class);
      formats[bytes[0]]++;
      Object copy = Codecs.decode(reader, bytes, Object.class);
      assertThat(copy).as("value %d", i).isEqualTo(value);
      assertThat(Comparison.sameData(value, copy)).as("value %d", i).isTrue();
    }
    assertThat(Arrays.stream(formats, 1, 4).min().orElseThrow())
        .as("values in the rarest format")
        .isGreaterThan(30);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void jsonReturnsAValueEqualOrRefusesIt(int jackson) throws IOException {
    Codec codec = Codecs.jackson(jackson, Codecs.model(), Codecs.LOADER);
    int stored = 0;
    for (int i = 0; i < 1000; i++) {
      Object value = next();
      try {
        assertThat(Codecs.copy(codec, value)).as("value %d", i).isEqualTo(value);
        stored++;
      } catch (UncacheableException e) {
        assertThat(e).hasMessageContaining("default codec");
      }
    }
    assertThat(stored).isGreaterThan(300);
  }

  private Object next() {
    made.clear();
    return value(random.nextInt(4));
  }

  private Object value(int depth) {
    if (!made.isEmpty() && random.nextInt(15) == 0) {
      return made.get(random.nextInt(made.size()));
    }
    Object value = depth == 0 ? scalar() : composite(depth - 1);
    made.add(value);
    return value;
  }

  @SuppressWarnings("JdkObsolete") // Applications cache linked lists too.
  private Object composite(int depth) {
    List<Object> items =
        Stream.generate(() -> random.nextInt(8) == 0 ? null : value(depth))
            .limit(random.nextInt(5))
            .toList();
    List<Object> present = items.stream().filter(Objects::nonNull).distinct().toList();
    Map<Object, Object> map = new LinkedHashMap<>();
    present.forEach(item -> map.put(scalar(), item));
    return switch (random.nextInt(19)) {
      case 0 -> items;
      case 1 -> new ArrayList<>(items);
      case 2 -> new LinkedList<>(items);
      case 3 -> Arrays.asList(items.toArray());
      case 4 -> List.of(present.toArray());
      case 5 -> new ArrayList<>(items).subList(0, items.size() / 2);
      case 6 -> Collections.unmodifiableList(items);
      case 7 -> new HashSet<>(items);
      case 8 -> new LinkedHashSet<>(items);
      case 9 -> Set.copyOf(present);
      case 10 -> map;
      case 11 -> new HashMap<>(map);
      case 12 -> Map.copyOf(map);
      case 13 -> Collections.unmodifiableMap(map);
      case 14 -> ImmutableList.copyOf(present);
      case 15 -> present.stream().findFirst();
      case 16 -> new Box<>(Optional.of(items));
      case 17 ->
          new Typed(
              items.stream()
                  .map(item -> item == null ? null : new Dto(random.nextLong(), text()))
                  .toList(),
              Set.of(text()),
              Map.of(random.nextLong(), new Dto(1, null)));
      default -> new Pair(value(depth), value(depth));
    };
  }

  private Object scalar() {
    long number = random.nextLong() >> random.nextInt(64);
    Instant instant = Instant.ofEpochSecond(number >> 24, random.nextInt(1_000_000_000));
    ZonedDateTime time = instant.atZone(ZoneId.of(ZONES.get(random.nextInt(ZONES.size()))));
    return switch (random.nextInt(25)) {
      case 0 -> number;
      case 1 -> (int) number;
      case 2 -> (short) number;
      case 3 -> (byte) number;
      case 4 -> (char) number;
      case 5 -> Double.longBitsToDouble(number);
      case 6 -> Float.intBitsToFloat((int) number);
      case 7 -> new BigInteger(random.nextInt(200), random).negate();
      case 8 ->
          new BigDecimal(new BigInteger(random.nextInt(100), random), random.nextInt(40) - 20);
      case 9 -> new UUID(number, ~number);
      case 10 -> instant;
      case 11 -> time;
      case 12 -> time.toOffsetDateTime();
      case 13 -> time.toLocalDateTime();
      case 14 -> time.toLocalDate();
      case 15 -> time.toOffsetDateTime().toOffsetTime();
      case 16 -> YearMonth.from(time);
      case 17 -> Duration.ofNanos(number);
      case 18 -> Period.of((int) number, 13, -1);
      case 19 -> Timestamp.from(instant);
      case 20 -> Locale.forLanguageTag(LOCALES.get(random.nextInt(LOCALES.size())));
      case 21 -> random.nextBoolean() ? Colour.RED : Colour.GREEN;
      case 22 -> BitSet.valueOf(new long[] {number});
      default -> text();
    };
  }

  private String text() {
    int bound = random.nextBoolean() ? 0x100 : 0x10000;
    return random
        .ints(random.nextInt(12), 0, bound)
        .collect(StringBuilder::new, (text, c) -> text.append((char) c), StringBuilder::append)
        .toString();
  }
}
