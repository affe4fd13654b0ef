package dev.molt.spring.internal.tx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.internal.engine.CacheEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class DeliveryTest {
  @Test
  void aCachesChangesAreAcknowledgedBeforeTheNextCachesAreSent() {
    try (Molt molt = Molt.builder("order").build()) {
      CacheEngine inner = CacheEngine.of(molt.cache("inner", String.class));
      CacheEngine outer = CacheEngine.of(molt.cache("outer", String.class));
      List<String> sent = new ArrayList<>();
      CompletableFuture<Void> answer = new CompletableFuture<>();
      BiFunction<CacheEngine, String, Change> change =
          (cache, name) ->
              new Change(
                  cache.shared(),
                  cache,
                  null,
                  List.of(),
                  () -> {
                    sent.add(name);
                    return answer;
                  },
                  null);

      CompletableFuture<?> done =
          Delivery.of(
              List.of(
                  change.apply(inner, "a"),
                  change.apply(inner, "b"),
                  change.apply(outer, "c"),
                  change.apply(inner, "d")));

      assertThat(sent).containsExactly("a", "b");
      assertThat(done).isNotDone();
      answer.complete(null);
      assertThat(sent).containsExactly("a", "b", "c", "d");
      assertThat(done).isDone();
    }
  }
}
