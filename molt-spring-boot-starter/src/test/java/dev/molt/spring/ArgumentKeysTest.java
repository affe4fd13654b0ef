package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

class ArgumentKeysTest {
  static class Finder {
    @Cacheable("none")
    public String none() {
      return fresh();
    }

    @Cacheable("one")
    public String one(Object argument) {
      return fresh();
    }

    @Cacheable("many")
    public String many(Object first, Object second) {
      return fresh();
    }

    @Cacheable("varargs")
    public String varargs(String... arguments) {
      return fresh();
    }
  }

  @Test
  void everyInstanceHitsWithEqualArgumentsAndOnlyWithThose() {
    List<Function<Finder, String>> calls =
        List.of(
            Finder::none,
            finder -> finder.one(null),
            finder -> finder.one("null"),
            finder -> finder.one(42L),
            finder -> finder.one(new ArrayList<>(List.of("a", "b"))),
            finder -> finder.one(List.of("a,b")),
            finder -> finder.one(new long[] {1, 2}),
            finder -> finder.one(TimeUnit.DAYS),
            finder -> finder.one(PageRequest.of(0, 10)),
            finder -> finder.one(PageRequest.of(1, 10)),
            finder -> finder.one(PageRequest.of(1, 10, Sort.by("name"))),
            finder -> finder.one(Pageable.unpaged()),
            finder -> finder.one(Sort.by("name")),
            finder -> finder.one(Sort.by("name").descending()),
            finder -> finder.one(Sort.unsorted()),
            finder -> finder.many("x,y", "z"),
            finder -> finder.many("x", "y,z"),
            finder -> finder.many(new int[] {1}, Pageable.unpaged()),
            finder -> finder.varargs("x,y", "z"),
            finder -> finder.varargs("x", "y,z"));
    String service = fresh();
    try (Instance first = Instance.of(service).start(Finder.class);
        Instance second = Instance.of(service).start(Finder.class)) {
      List<String> loaded =
          calls.stream().map(call -> call.apply(first.bean(Finder.class))).toList();
      assertThat(loaded).doesNotHaveDuplicates();
      assertThat(calls.stream().map(call -> call.apply(second.bean(Finder.class))))
          .containsExactlyElementsOf(loaded);

      Object unstable = new Object();
      assertThat(first.bean(Finder.class).one(unstable))
          .isNotEqualTo(first.bean(Finder.class).one(unstable));
      assertThat(first.count("one", CacheEvent.UNCACHEABLE_KEY)).isEqualTo(2);
    }
  }
}
