package dev.molt.spring;

import static dev.molt.spring.Catalog.ITEMS;
import static dev.molt.spring.Instance.fresh;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import reactor.core.publisher.Mono;

class NullValuesTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nullIsReturnedOnEveryPathAndStoredOnlyWhenAllowed(boolean allowed) {
    try (Instance app =
        Instance.of(fresh()).cache(ITEMS, c -> c.cacheAbsent(allowed)).start(Catalog.class)) {
      Catalog catalog = app.bean(Catalog.class);
      Cache cache = app.cache(ITEMS);
      Map<String, Function<String, Object>> paths = new LinkedHashMap<>();
      paths.put("plain", id -> catalog.find(id, () -> null));
      paths.put("sync", id -> catalog.findSync(id, () -> null));
      paths.put("optional", id -> catalog.findOptional(id, () -> null).orElse(null));
      paths.put("future", id -> catalog.findFuture(id, () -> completedFuture(null)).join());
      paths.put("mono", id -> catalog.findMono(id, Mono.empty()).block());
      paths.put("sync mono", id -> catalog.findMonoSync(id, Mono.empty()).block());
      paths.put("callable", id -> cache.get(id, () -> null));
      paths.put("retrieve", id -> cache.retrieve(id, () -> completedFuture(null)).join());
      paths.put(
          "put",
          id -> {
            cache.put(id, "old");
            return catalog.save(id, () -> null);
          });
      paths.put("future put", id -> catalog.saveFuture(id, completedFuture(null)).join());
      paths.put("mono put", id -> catalog.saveMono(id, Mono.empty()).block());
      paths.forEach(
          (path, call) -> {
            assertThat(call.apply(path)).as(path).isNull();
            assertThat(call.apply(path)).as(path + " again").isNull();
            assertThat(cache.get(path))
                .as(path)
                .isEqualTo(allowed ? new SimpleValueWrapper(null) : null);
          });
    }
  }
}
