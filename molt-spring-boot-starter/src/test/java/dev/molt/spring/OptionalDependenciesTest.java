package dev.molt.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import dev.molt.spring.internal.outbox.OutboxAutoConfiguration;
import dev.molt.testkit.JavaProcess;
import java.io.File;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Mono;

/** The starter in a JVM without spring-tx, and in one with JPA but without Hibernate. */
class OptionalDependenciesTest {
  private static final String REQUIRED =
      "classes|molt-.*|spring-(core|jcl|beans|context|aop|expression|boot|boot-autoconfigure)-\\d.*|test-classes|(commons-logging|slf4j-api|jspecify|caffeine|fory|guava|failureaccess|janino|commons-compiler|lettuce|netty|reactor-core|reactive-streams|micrometer-(observation|commons))-.*";

  @EnableCaching
  @ImportAutoConfiguration({MoltAutoConfiguration.class, OutboxAutoConfiguration.class})
  @Import(Catalog.class)
  static class Main {
    public static void main(String[] arguments) {
      try (ConfigurableApplicationContext app = SpringApplication.run(Main.class)) {
        Catalog catalog = app.getBean(Catalog.class);
        catalog.save("id", () -> "saved");
        System.out.println(
            "found "
                + catalog.find("id", () -> "miss")
                + " "
                + catalog.findMono("id", Mono.just("miss")).block());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "|spring-(tx|jdbc|orm)-.*|jakarta.persistence-.*"})
  void cachingWorks(String optional) {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> new File(entry).getName().matches(REQUIRED + optional))
            .collect(Collectors.joining(File.pathSeparator));
    try (JavaProcess app =
        JavaProcess.start(
            List.of("-XX:TieredStopAtLevel=1", "-cp", classPath, Main.class.getName()))) {
      assertThat(app.awaitLine("found ")).isEqualTo("found saved saved");
    }
  }
}
