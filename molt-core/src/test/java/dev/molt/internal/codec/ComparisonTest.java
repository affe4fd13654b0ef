package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.DataClass;
import dev.molt.internal.codec.Model.Member;
import dev.molt.internal.codec.Model.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void everyValueIsTheSameAsAnotherBuiltAlikeAndUnlikeAString() {
    List<ValueCases.Case> again = ValueCases.all();
    List<ValueCases.Case> cases = ValueCases.all();
    for (int i = 0; i < cases.size(); i++) {
      assertThat(Comparison.sameData(cases.get(i).value(), again.get(i).value()))
          .as(cases.get(i).name())
          .isTrue();
      assertThat(Comparison.sameData(cases.get(i).value(), "other"))
          .as(cases.get(i).name())
          .isFalse();
    }
  }

  @Test
  void orderCountsInAListButNotInASetOrAMap() {
    List<DataClass> forwards = objects();
    List<DataClass> backwards = objects();
    Collections.reverse(backwards);

    assertThat(Comparison.sameData(forwards, backwards)).isFalse();
    assertThat(Comparison.sameData(new LinkedHashSet<>(forwards), new LinkedHashSet<>(backwards)))
        .isTrue();
    assertThat(Comparison.sameData(index(forwards), index(backwards))).isTrue();
    backwards.set(0, new DataClass("other", List.of()));
    assertThat(Comparison.sameData(new LinkedHashSet<>(forwards), new LinkedHashSet<>(backwards)))
        .isFalse();
  }

  @Test
  void differenceIsFoundAtAnyDepthAndDespiteEquals() {
    Node changed = Node.cycle();
    changed.children.get(0).id++;
    Member lonely = Member.friends();
    lonely.friends.clear();

    assertThat(Comparison.sameData(Node.cycle(), changed)).isFalse();
    assertThat(Comparison.sameData(Member.friends(), lonely)).isFalse();
    assertThat(
            Comparison.sameData(
                new Box<>(Optional.of(new int[] {1})), new Box<>(Optional.of(new int[] {2}))))
        .isFalse();
    assertThat(Comparison.sameData(Map.of(1, Set.of(2)), Map.of(1, Set.of(3)))).isFalse();
    assertThat(Comparison.sameData(List.of(1), List.of(1, 2))).isFalse();
  }

  private static List<DataClass> objects() {
    return new ArrayList<>(
        IntStream.range(0, 20_000).mapToObj(i -> new DataClass("n", List.of(i))).toList());
  }

  private static Map<DataClass, String> index(List<DataClass> keys) {
    Map<DataClass, String> map = new LinkedHashMap<>();
    keys.forEach(key -> map.put(key, "x"));
    return map;
  }
}
