package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.KeyGenerator;

/** A mistake in one of Molt's annotations stops start-up, and names the method and the fix. */
class MistakesTest {
  static class NoUnit {
    @Cacheable("c")
    @CacheTtl("600")
    public String find(String id) {
      return id;
    }
  }

  @CacheTtl("-5s")
  static class NegativeTtl {
    @Cacheable("c")
    public String find(String id) {
      return id;
    }
  }

  static class TextForTag {
    @InvalidateTags("product:42")
    public void find(String id) {}
  }

  static class EvictAllWithoutIds {
    @CacheEvictAll("c")
    public void find(String id) {}
  }

  static class TagsOnEvict {
    @CacheEvict("c")
    @CacheTags("#id")
    public void find(String id) {}
  }

  static class BulkList {
    @CacheableAll("c")
    public List<String> find(List<String> ids) {
      return ids;
    }
  }

  static class BulkWithFilter {
    @CacheableAll("c")
    public Map<String, String> find(List<String> ids, String shop) {
      return Map.of();
    }
  }

  static class BulkBesideGenerator implements CachingConfigurer {
    @Override
    public KeyGenerator keyGenerator() {
      return (target, method, arguments) -> method.getName();
    }
  }

  static class Bulk {
    @CacheableAll("c")
    public Map<String, String> find(List<String> ids) {
      return Map.of();
    }
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(List.of(NoUnit.class), "have a unit"),
        Arguments.of(List.of(NegativeTtl.class), "but is '-5s'"),
        Arguments.of(List.of(TextForTag.class), "not a SpEL expression"),
        Arguments.of(List.of(EvictAllWithoutIds.class), "a collection or an array"),
        Arguments.of(List.of(TagsOnEvict.class), "use @InvalidateTags"),
        Arguments.of(List.of(BulkList.class), "returns a Map"),
        Arguments.of(List.of(BulkWithFilter.class), "Give @CacheableAll a key"),
        Arguments.of(List.of(Bulk.class, BulkBesideGenerator.class), "its own KeyGenerator"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void stopsStartUp(List<Class<?>> beans, String problem) {
    assertThatThrownBy(() -> Instance.of(fresh()).start(beans.toArray(Class<?>[]::new)))
        .hasMessageContaining(beans.get(0).getName() + ".find")
        .hasMessageContaining(problem);
  }
}
