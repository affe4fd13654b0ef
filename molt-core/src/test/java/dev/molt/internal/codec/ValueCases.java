package dev.molt.internal.codec;

import static dev.molt.internal.codec.DefaultCodec.FORY_GRAPH;
import static dev.molt.internal.codec.DefaultCodec.FORY_TREE;
import static dev.molt.internal.codec.DefaultCodec.JDK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.*;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.molt.internal.codec.Model.*;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.*;
import java.time.chrono.JapaneseDate;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.Vector;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.namespace.QName;
import kotlin.collections.CollectionsKt;
import kotlin.collections.MapsKt;
import kotlin.collections.SetsKt;
import org.springframework.data.domain.*;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.userdetails.User;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.springframework.util.LinkedMultiValueMap;

/** Values that must hit, each with its format and a check that owes nothing to Molt's own. */
// Applications cache these too.
@SuppressWarnings({
  "JavaUtilDate",
  "JdkObsolete",
  "UnnecessaryStringBuilder",
  "IdentityHashMapUsage"
})
final class ValueCases {
  private final List<Case> cases = new ArrayList<>();

  record Case(String name, byte format, Object value, BiConsumer<Object, Object> check) {
    void verify(Object copy) {
      check.accept(value, copy);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private ValueCases() {}

  static List<Case> all() {
    ValueCases all = new ValueCases();
    try {
      all.scalars();
      all.otherJdkValues();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    all.lists();
    all.setsAndMaps();
    all.classes();
    all.spring();
    all.guava();
    all.protobufAndKotlin();
    return all.cases;
  }

  private void scalars() {
    ZonedDateTime secondPass =
        LocalDateTime.of(2024, 11, 3, 1, 30)
            .atZone(ZoneId.of("America/New_York"))
            .withLaterOffsetAtOverlap();
    equal(
        FORY_TREE,
        "",
        "é\u0000😀\ud800",
        true,
        'x',
        (byte) -1,
        (short) -2,
        Integer.MIN_VALUE,
        Long.MIN_VALUE,
        -0f,
        Double.NaN,
        BigInteger.TEN.pow(40).negate(),
        new BigDecimal("1.500"),
        new BigDecimal("1E+9"),
        new UUID(-1, 2),
        URI.create("https://example.org/a%20b?c#d"),
        Currency.getInstance("CHF"),
        Locale.forLanguageTag("zh-Hant-TW"),
        Locale.forLanguageTag("de-DE-u-co-phonebk"),
        Locale.ROOT,
        Optional.empty(),
        Optional.of(new Dto(1, "a")),
        OptionalInt.of(1),
        OptionalLong.empty(),
        OptionalDouble.of(0.5),
        Instant.MIN,
        Instant.MAX,
        Duration.ofNanos(-1),
        Period.of(1, -14, 40),
        LocalDate.MIN,
        LocalDate.MAX,
        LocalTime.MAX,
        LocalDateTime.MIN,
        OffsetTime.MAX,
        OffsetDateTime.MAX,
        secondPass,
        secondPass.withEarlierOffsetAtOverlap(),
        Year.of(-5),
        YearMonth.of(2024, 2),
        MonthDay.of(2, 29),
        ZoneOffset.ofTotalSeconds(-3723),
        ZoneId.of("Asia/Kolkata"),
        ZoneId.of("UTC+01:00"),
        DayOfWeek.MONDAY,
        ChronoUnit.DAYS,
        TimeUnit.DAYS,
        Colour.GREEN,
        new Date(-1),
        new java.sql.Date(86_400_123),
        new Time(1234),
        Timestamp.from(Instant.ofEpochSecond(-5, 123_456_789)),
        new boolean[] {true},
        new byte[] {1},
        new char[] {'a'},
        new short[] {1},
        new int[] {1},
        new long[] {1},
        new float[] {1},
        new double[] {1},
        new int[][] {{1}, null},
        new String[] {"a", null},
        new Object[] {1, 1L},
        new Dto[] {new Dto(1, "a")},
        Map.entry("k", 1L),
        Path.of("a", "b"),
        StandardCharsets.ISO_8859_1);
  }

  private void otherJdkValues() throws IOException {
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo"), Locale.US);
    calendar.setTimeInMillis(1234);
    equal(
        JDK,
        new Locale("a b", "c"),
        calendar,
        TimeZone.getTimeZone("Europe/Berlin"),
        BitSet.valueOf(new long[] {5, 0, 1}),
        MathContext.DECIMAL32,
        JapaneseDate.of(2020, 1, 1),
        new File("a/b"),
        InetAddress.getByAddress(new byte[] {127, 0, 0, 1}),
        InetSocketAddress.createUnresolved("localhost", 80),
        new AbstractMap.SimpleEntry<>("k", new Dto(1, "a")),
        new AbstractMap.SimpleImmutableEntry<>(null, 1));
    for (Object value :
        List.of(
            new StringBuilder("a"),
            new StringBuffer("b"),
            new AtomicInteger(1),
            new AtomicLong(2),
            new AtomicBoolean(true),
            new AtomicReference<>(new Dto(1, "a")),
            URI.create("file:/a?b").toURL())) {
      by(JDK, value, Object::toString);
    }
    equal(
        JDK,
        new QName("urn:a", "b"),
        DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar("2024-02-29T01:02:03Z"),
        new ObjectMapper().readTree("{\"a\":[1,\"b\"]}"));
    by(JDK, Pattern.compile("a+", Pattern.CASE_INSENSITIVE), p -> p.matcher("AA").matches());
  }

  private void lists() {
    List<Dto> rows = IntStream.range(0, 10_000).mapToObj(i -> new Dto(i, "row" + i)).toList();
    List<Dto> three = rows.subList(0, 3);
    for (List<?> list :
        List.of(
            Stream.of().toList(),
            Stream.of(1).toList(),
            Stream.of(1, null, 3).toList(),
            three.stream().toList(),
            List.of(),
            List.of(1),
            List.of(1, 2, 3L),
            new ArrayList<>(three),
            new LinkedList<>(three),
            Arrays.asList(1, null),
            Collections.emptyList(),
            Collections.singletonList(null),
            Collections.unmodifiableList(new ArrayList<>(three)))) {
      by(FORY_TREE, list, ValueCases::behaviour);
    }
    for (List<?> list :
        List.of(
            new Vector<>(three),
            new Stack<>(),
            new CopyOnWriteArrayList<>(three),
            Collections.nCopies(3, "a"),
            Collections.synchronizedList(new ArrayList<>(three)),
            Collections.checkedList(new ArrayList<>(three), Dto.class),
            Collections.unmodifiableList(new LinkedList<>(three)))) {
      by(JDK, list, ValueCases::behaviour);
    }
    by(
        JDK,
        new Model.Pair(Stream.of(1, null).toList(), new BitSet()),
        pair -> behaviour((List<?>) pair.left()));
    by(
        FORY_TREE,
        new Typed(three.stream().toList(), Set.of("a", "b", "c"), Map.of(1L, new Dto(1, "a"))),
        typed -> List.of(typed, behaviour(typed.list())));
    for (Collection<?> view :
        List.of(
            three,
            new ArrayList<>(rows).subList(5, 7),
            new LinkedList<>(rows).subList(5, 7),
            new HashMap<>(Map.of(1, 2)).values(),
            new TreeMap<>(Map.of(1, 2)).values(),
            new LinkedHashMap<>(Map.of(1, 2)).keySet())) {
      cases.add(
          new Case(
              name(view),
              FORY_TREE,
              view,
              (a, b) -> assertThat(((Collection<?>) b).toArray()).isEqualTo(view.toArray())));
    }
    by(FORY_TREE, new ArrayDeque<>(three), List::copyOf);
    by(JDK, new ConcurrentLinkedQueue<>(three), List::copyOf);
    by(JDK, new ConcurrentLinkedDeque<>(three), List::copyOf);
    by(JDK, Collections.unmodifiableCollection(new ArrayList<>(three)), List::copyOf);
    PriorityQueue<Integer> heap = new PriorityQueue<>(Comparator.reverseOrder());
    heap.addAll(List.of(1, 3, 2));
    by(JDK, heap, queue -> new PriorityQueue<>(queue).poll());
  }

  /** The elements, whether null may be asked for, and whether the list may be written. */
  private static <T> List<Object> behaviour(List<T> list) {
    return List.of(
        new ArrayList<>(list),
        outcome(() -> list.contains(null)),
        outcome(() -> list.set(0, list.get(0))),
        outcome(() -> list.addAll(List.of())));
  }

  private static String outcome(Callable<?> action) {
    try {
      action.call();
      return "works";
    } catch (Exception e) {
      return e.getClass().getName();
    }
  }

  private void setsAndMaps() {
    Set<Dto> dtos = Set.of(new Dto(1, "a"), new Dto(2, "b"), new Dto(3, "c"));
    Map<Long, Dto> byId = Map.of(1L, new Dto(1, "a"), 2L, new Dto(2, "b"));
    equal(
        FORY_TREE,
        Set.of(),
        Set.of(1),
        dtos,
        new HashSet<>(dtos),
        Collections.emptySet(),
        Collections.singleton(null),
        EnumSet.of(Colour.GREEN),
        EnumSet.noneOf(Colour.class),
        Map.of(),
        Map.of(1, 2L),
        byId,
        new HashMap<>(byId),
        new HashMap<>(Collections.singletonMap(null, null)),
        new ConcurrentHashMap<>(byId),
        Collections.emptyMap(),
        Collections.singletonMap("a", null));
    Properties properties = new Properties();
    properties.setProperty("a", "b");
    equal(
        JDK,
        new EnumMap<>(Map.of(Colour.RED, 1)),
        new EnumMap<>(Colour.class),
        new Hashtable<>(byId),
        properties,
        new ConcurrentSkipListMap<>(byId),
        new ConcurrentSkipListSet<>(Set.of(1, 2)),
        new CopyOnWriteArraySet<>(dtos),
        Collections.unmodifiableSet(new HashSet<>(dtos)),
        Collections.unmodifiableMap(new HashMap<>(byId)),
        Collections.synchronizedMap(new HashMap<>(byId)),
        Collections.emptySortedSet(),
        Collections.emptyNavigableMap(),
        new IdentityHashMap<>(Map.of(Colour.RED, Colour.GREEN)));
    by(FORY_TREE, new LinkedHashSet<>(List.of(3, 1, 2)), List::copyOf);
    by(FORY_TREE, new TreeSet<>(List.of(3, 1, 2)), List::copyOf);
    by(FORY_TREE, new TreeMap<>(byId), Object::toString);
    LinkedHashMap<Integer, String> inserted = new LinkedHashMap<>();
    LinkedHashMap<Integer, String> accessed = new LinkedHashMap<>(4, 1, true);
    for (int key : new int[] {3, 1, 2}) {
      inserted.put(key, "x");
      accessed.put(key, "x");
    }
    Function<Map<Integer, String>, Object> afterReading = map -> map.get(3) + map;
    by(FORY_TREE, inserted, afterReading);
    by(JDK, accessed, afterReading);
    TreeSet<String> anyCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.add("a");
    by(JDK, anyCase, set -> set.contains("A"));
    by(JDK, Collections.unmodifiableSet(anyCase), set -> set.contains("A"));
    by(JDK, new TreeMap<>(byId).descendingMap(), Object::toString);
  }

  private void classes() {
    equal(
        FORY_TREE,
        Product.number(1),
        new WithOptional(Optional.of(new Dto(1, "a")), Optional.empty()),
        new Box<>(1L),
        new Box<>(null),
        IntStream.range(0, 100).mapToObj(Product::number).toList());
    fields(FORY_TREE, new DataClass("a", List.of(1)));
    fields(FORY_TREE, new Derived(7, "a"));
    fields(JDK, new Derived(7, new BitSet()));
    fields(JDK, new WithReadObject("four"));
    fields(JDK, new WithWriteReplace(5));
    fields(JDK, new External(5));
    by(JDK, new NamedList("n"), list -> list.name + list);
    by(JDK, WithReadResolve.ONLY, only -> only == WithReadResolve.ONLY);
    by(FORY_TREE, Loading.INSTANCE, loading -> loading == Loading.INSTANCE);
    by(
        JDK,
        new Model.Pair(Loading.INSTANCE, new BitSet()),
        pair -> pair.left() == Loading.INSTANCE);
    Function<Node, Object> ids =
        head -> Stream.iterate(head, Objects::nonNull, n -> n.next).map(n -> n.id).toList();
    by(FORY_TREE, Node.chain(200), ids);
    by(JDK, new Model.Pair(Node.chain(200), new BitSet()), pair -> ids.apply((Node) pair.left()));
    Function<Node, Object> closed = parent -> parent.children.get(0).next == parent;
    by(FORY_GRAPH, Node.cycle(), closed);
    by(JDK, new Model.Pair(Node.cycle(), new BitSet()), pair -> closed.apply((Node) pair.left()));
    by(JDK, Member.friends(), a -> a.friends.iterator().next().friends.contains(a));
    List<Integer> shared = new ArrayList<>();
    by(FORY_GRAPH, new Model.Pair(shared, shared), pair -> pair.left() == pair.right());
    List<Integer> constant = Stream.of(1, 2).toList();
    equal(
        FORY_GRAPH,
        List.of(constant, Optional.of(constant), Map.of(Locale.UK, constant), new Box<>(constant)));
  }

  private void spring() {
    List<Dto> rows = List.of(new Dto(1, "a"), new Dto(2, "b"));
    Sort sort = Sort.by(Sort.Order.desc("name").ignoreCase().nullsLast());
    Function<Page<Dto>, Object> page =
        p -> List.of(p.getContent(), p.getTotalElements(), p.getPageable(), p.getSort());
    by(FORY_TREE, new PageImpl<>(rows, PageRequest.of(3, 2, sort), 99), page);
    by(
        FORY_TREE,
        new PageImpl<>(rows),
        p -> List.of(page.apply(p), p.getPageable() == Pageable.unpaged()));
    equal(FORY_GRAPH, new SliceImpl<>(rows, PageRequest.of(0, 2, sort), true));
    equal(
        FORY_TREE,
        Pageable.unpaged(sort),
        ResponseEntity.status(HttpStatus.CREATED).eTag("\"1\"").header("X-A", "1", "2").body(rows),
        ResponseEntity.notFound().build(),
        ResponseEntity.status(299).body("odd"),
        ProblemDetail.forStatusAndDetail(HttpStatus.GONE, "gone"));
    equal(
        JDK,
        new PageImpl<>(List.of(new BitSet())),
        ResponseEntity.ok(new BitSet()),
        MediaType.APPLICATION_JSON,
        new LinkedMultiValueMap<>(Map.of("a", List.of(1))));
    LinkedCaseInsensitiveMap<Object> row = new LinkedCaseInsensitiveMap<>(Locale.ROOT);
    row.put("ID", 1L);
    by(JDK, row, r -> r.get("id"));
    by(
        JDK,
        (User)
            User.withUsername("ann")
                .password("{noop}p")
                .roles("B", "A")
                .accountLocked(true)
                .build(),
        user -> user + user.getPassword());
  }

  private void guava() {
    Dto dto = new Dto(1, "a");
    equal(
        JDK,
        ImmutableList.of(),
        ImmutableList.of(dto),
        ImmutableList.of(1, 2),
        ImmutableSet.of(3, 1),
        ImmutableMap.of(1, dto),
        ImmutableMap.of(2, 1, 1, 2),
        ImmutableSortedSet.of(2, 1),
        ImmutableSortedMap.of(1, 2),
        ImmutableBiMap.of(1, 2, 3, 4),
        ImmutableMultiset.of(1, 1),
        ImmutableListMultimap.of(1, dto, 1, dto),
        ImmutableSetMultimap.of(1, 2),
        ImmutableTable.of(1, 2, 3),
        ArrayListMultimap.create(ImmutableListMultimap.of(1, dto)),
        HashMultimap.create(ImmutableListMultimap.of(1, 2)),
        LinkedHashMultimap.create(ImmutableListMultimap.of(1, 2)),
        LinkedListMultimap.create(ImmutableListMultimap.of(1, 2)),
        TreeMultimap.create(ImmutableListMultimap.of(1, 2)),
        HashMultiset.create(List.of(1, 1)),
        HashBiMap.create(Map.of(1, 2)),
        com.google.common.collect.Range.atLeast(1));
    equal(FORY_TREE, HashBasedTable.create(ImmutableTable.of(1, 2, 3)));
  }

  private void protobufAndKotlin() {
    Struct message =
        Struct.newBuilder()
            .putFields("b", Value.newBuilder().setStringValue("é").build())
            .putFields("a", Value.newBuilder().setNumberValue(1).build())
            .build();
    equal(
        FORY_TREE,
        message,
        new kotlin.Pair<>(1, new Dto(1, "a")),
        new kotlin.Triple<>(1, 2L, "c"),
        kotlin.Unit.INSTANCE,
        CollectionsKt.emptyList(),
        SetsKt.emptySet(),
        MapsKt.emptyMap(),
        CollectionsKt.listOf(1, 2),
        new kotlin.ranges.IntRange(1, 3));
    List<Integer> list = CollectionsKt.createListBuilder();
    list.add(1);
    Map<Integer, Integer> map = MapsKt.createMapBuilder();
    map.put(1, 2);
    by(JDK, new Box<>(kotlin.LazyKt.lazy(() -> "a")), box -> box.content().getValue());
    by(FORY_TREE, CollectionsKt.build(list), ValueCases::behaviour);
    equal(FORY_TREE, MapsKt.build(map));
    equal(FORY_TREE, ByteString.copyFromUtf8("a"));
    equal(
        JDK,
        List.of(
            message,
            ByteString.copyFromUtf8("abc").substring(1),
            list,
            map,
            CollectionsKt.emptyList(),
            new BitSet()));
  }

  private void equal(byte format, Object... values) {
    for (Object value : values) {
      by(format, value, Function.identity());
    }
  }

  private void fields(byte format, Object value) {
    cases.add(
        new Case(
            name(value),
            format,
            value,
            (a, b) ->
                assertThat(b).usingRecursiveComparison().withStrictTypeChecking().isEqualTo(a)));
  }

  /** The copy has the value's class and shows the same {@code aspect}. */
  @SuppressWarnings("unchecked") // The class is checked first.
  private <T> void by(byte format, T value, Function<? super T, ?> aspect) {
    cases.add(
        new Case(
            name(value),
            format,
            value,
            (a, b) -> {
              assertThat(b).hasSameClassAs(a);
              assertThat((Object) aspect.apply((T) b)).isEqualTo(aspect.apply(value));
            }));
  }

  private String name(Object value) {
    return cases.size() + " " + value.getClass().getTypeName();
  }
}
