package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.molt.internal.codec.Model.Box;
import dev.molt.internal.codec.Model.DataClass;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.security.core.userdetails.User;

class ImmutabilityTest {
  @Test
  void valueThatNobodyCanChangeIsShared() {
    assertThat(
            List.of(
                "a",
                1L,
                ZoneId.of("Europe/Paris"),
                Model.Product.number(1),
                new DataClass("a", List.of(1)),
                Stream.of(1, null).toList(),
                Map.of(1, Optional.of(new Box<>(null))),
                ImmutableList.of(1, 2)))
        .allMatch(Immutability::isDeep);
  }

  @Test
  void oneMutablePartAnywhereForbidsSharing() {
    for (Object mutable :
        List.of(
            new ArrayList<>(),
            Arrays.asList(1),
            Collections.unmodifiableList(new ArrayList<>()),
            new int[1],
            new Timestamp(0),
            new AtomicInteger(),
            new BitSet(),
            new Model.Node(),
            Model.Node.cycle(),
            new Model.WithTransientState("a"),
            new Model.NamedList("a"),
            new User("a", "b", List.of()))) {
      assertThat(
              List.of(
                  mutable,
                  new Box<>(mutable),
                  List.of(mutable),
                  Map.of(1, mutable),
                  Optional.of(mutable)))
          .noneMatch(Immutability::isDeep);
    }
  }
}
