package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.DataClass;
import dev.molt.internal.codec.Model.Node;
import dev.molt.internal.codec.Model.Pair;
import java.io.Serializable;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.security.core.userdetails.User;

class CopierTest {
  private static final Object SINGLETON = new AtomicInteger();

  static final class Entity {
    long id = 7;
    List<String> tags = new ArrayList<>(List.of("a"));
    Object service = SINGLETON;
    transient Map<String, String> memo = new HashMap<>();
  }

  private static Optional<Copier> copier(Supplier<Object> decode) {
    return Copier.of(decode.get(), decode.get());
  }

  private static List<Supplier<Object>> mutableValues() {
    return List.of(
        () -> new ArrayList<>(List.of(1)),
        () -> new ArrayDeque<>(List.of(new int[] {1})),
        () -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER),
        () -> new LinkedHashMap<>(Map.of("a", Node.chain(2))),
        () -> new HashSet<>(Set.of(Node.chain(1))),
        () -> new long[] {1, 2},
        () -> new Node[] {Node.chain(1), null},
        () -> Timestamp.valueOf("2020-01-01 00:00:00.123456789"),
        Node::cycle,
        Entity::new,
        () -> new Model.WithReadObject("abc"));
  }

  @Test
  void aValueThatNobodyCanChangeIsShared() {
    List<Supplier<Object>> values =
        List.of(
            () -> "a".repeat(2),
            () -> ZoneId.of("Europe/Paris"),
            () -> Model.Product.number(1),
            () -> new DataClass("a", List.of(1)),
            () -> Stream.of(1, null).toList(),
            () -> Map.of(1, Optional.of(new Box<>(null))),
            () -> ImmutableList.of(1, 2));
    assertThat(values).allMatch(value -> copier(value).orElseThrow().isShared());
  }

  @Test
  void aMutablePartAnywhereIsCopiedForEachCaller() {
    for (Supplier<Object> part : mutableValues()) {
      Map<Supplier<Object>, UnaryOperator<Object>> wrappings =
          Map.of(
              part,
              whole -> whole,
              () -> new Box<>(part.get()),
              whole -> ((Box<?>) whole).content(),
              () -> List.of(part.get()),
              whole -> ((List<?>) whole).get(0),
              () -> Collections.unmodifiableList(new ArrayList<>(List.of(part.get()))),
              whole -> ((List<?>) whole).get(0),
              () -> Map.of(1, part.get()),
              whole -> ((Map<?, ?>) whole).get(1),
              () -> Optional.of(part.get()),
              whole -> ((Optional<?>) whole).orElseThrow());
      wrappings.forEach(
          (value, inner) -> {
            Copier copier = copier(value).orElseThrow();
            assertThat(copier.copy()).hasSameClassAs(value.get());
            assertThat(Comparison.sameData(copier.copy(), value.get())).isTrue();
            assertThat(inner.apply(copier.copy())).isNotSameAs(inner.apply(copier.copy()));
          });
    }
  }

  @Test
  void aChangeToOneCopyReachesNoOther() {
    Entity first = new Entity();
    Copier copier = Copier.of(new Entity(), first).orElseThrow();
    for (Entity own : List.of(first, (Entity) copier.copy())) {
      own.id++;
      own.tags.clear();
      own.memo.put("a", "b");
    }
    assertThat(copier.copy()).usingRecursiveComparison().isEqualTo(new Entity());
  }

  @Test
  void singletonsCyclesAndPartsThatAreReachedTwiceStayWhatTheyAre() {
    assertThat(((Entity) copier(Entity::new).orElseThrow().copy()).service).isSameAs(SINGLETON);
    Node parent = (Node) copier(Node::cycle).orElseThrow().copy();
    assertThat(parent.children.get(0).next).isSameAs(parent);
    Supplier<Object> twice =
        () -> {
          Box<?> box = new Box<>(new int[1]);
          return new Pair(box, box);
        };
    Pair pair = (Pair) copier(twice).orElseThrow().copy();
    assertThat(pair.left()).isSameAs(pair.right());
  }

  @Test
  void aValueIsPackedOnlyIfThatLosesNothing() {
    DefaultCodec codec = new DefaultCodec(new AllowedClasses(List.of()), Codecs.LOADER);
    Function<Supplier<Object>, Copier> smallest =
        value -> Copier.smallest(value.get(), value.get(), codec).orElseThrow();
    Supplier<Object> products =
        () -> new ArrayList<>(IntStream.range(0, 100).mapToObj(Model.Product::number).toList());
    Copier packed = smallest.apply(products);
    assertThat(packed.isPacked()).isTrue();
    assertThat(packed.copy()).isEqualTo(products.get()).isNotSameAs(packed.copy());
    assertThat(2 * packed.heapBytes()).isLessThan(copier(products).orElseThrow().heapBytes());

    List<String> singleton = new ArrayList<>();
    assertThat(smallest.apply(() -> new Pair(products.get(), singleton)).isPacked()).isFalse();
    assertThat(smallest.apply(() -> new Pair(products.get(), WithHelper.decoded())).isPacked())
        .isFalse();
  }

  static final class WithHelper implements Serializable {
    private static final long serialVersionUID = 1;
    transient List<String> memo;

    /** A serializer of the application's may set what Molt's codec leaves out. */
    static WithHelper decoded() {
      WithHelper value = new WithHelper();
      value.memo = new ArrayList<>();
      return value;
    }
  }

  @Test
  void aListFromAStreamStillTakesNull() {
    List<?> copy = (List<?>) copier(() -> Stream.of(new Entity()).toList()).orElseThrow().copy();
    assertThat(copy.contains(null)).isFalse();
  }

  @Test
  void whatCannotBeCopiedExactlyIsLeftToTheSerializer() {
    List<Supplier<Object>> values =
        List.of(
            AtomicInteger::new,
            BitSet::new,
            UUID::randomUUID,
            () -> new Model.NamedList("a"),
            () -> new User("a", "b", List.of()),
            () -> new Box<>(Arrays.asList(1)),
            () -> new Doubling(1, new int[1]),
            () -> Node.chain(100_000));
    assertThat(values).allMatch(value -> copier(value).isEmpty());
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Doubling(int number, int[] mutable) {
    Doubling {
      number *= 2;
    }
  }
}
