package dev.molt.fuzz;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The values that fuzzing starts from. Of this package, only the classes in here are allowed. */
final class Samples {
  private Samples() {}

  enum Color {
    RED,
    GREEN
  }

  record Item(long id, String name, List<String> labels, Color color, Instant changed)
      implements Serializable {}

  record Box(Object content) implements Serializable {}

  static final class Ring implements Serializable {
    private static final long serialVersionUID = 1L;

    Ring next = this;
  }

  static List<Object> all() {
    Item item = new Item(1, "tea", List.of("green"), Color.GREEN, Instant.EPOCH);
    List<Object> mixed =
        List.of(
            1,
            2L,
            3.5,
            "héllo ☃",
            new BigDecimal("19.99"),
            BigInteger.TWO.pow(80),
            new UUID(1, 2),
            LocalDate.EPOCH,
            Duration.ofMillis(5));
    return List.of(
        item,
        mixed,
        new Ring(),
        new Box(Optional.of(item)),
        new ArrayList<>(List.of(item, item)),
        new HashMap<>(Map.of("a", List.of(1), "b", Set.of(2))),
        new LinkedHashMap<>(Map.of(1L, item)),
        new HashSet<>(mixed),
        new TreeMap<>(Map.of("a", 1)),
        new TreeSet<>(Set.of("a", "b")),
        new ConcurrentHashMap<>(Map.of("a", 1)),
        new ArrayDeque<>(mixed),
        new EnumMap<>(Map.of(Color.RED, 1)),
        EnumSet.of(Color.RED),
        new Object[] {new byte[3], new int[3], new long[2][2], new String[] {"a", null}},
        Instant.EPOCH.atZone(ZoneId.of("America/New_York")),
        Locale.forLanguageTag("zh-Hant-TW"),
        // The bit set makes the codec use JDK serialization for all of the list.
        new ArrayList<>(List.of(BitSet.valueOf(new long[] {5}), item, new HashSet<>(mixed))),
        new Outsider(1),
        new Box(new Outsider[] {new Outsider(1)}),
        new ArrayList<>(List.of(new BitSet(), new Outsider(1))));
  }
}
