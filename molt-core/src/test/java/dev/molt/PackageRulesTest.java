package dev.molt;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(Molt.class.getProtectionDomain().getCodeSource().getLocation());

  /** The packages from the top down, as CONTRIBUTING.md lists them. */
  private static final List<String> ORDER =
      Stream.of(
              "",
              ".internal.engine",
              ".internal.warm",
              ".internal.read",
              ".internal.write",
              ".internal.local",
              ".internal.depend",
              ".internal.cache",
              ".internal.guard",
              ".internal.redis",
              ".internal.store",
              ".internal.format",
              ".internal.codec",
              ".internal.library",
              ".adapter",
              ".spi")
          .map(name -> "dev.molt" + name)
          .toList();

  @Test
  void eachPackageDependsOnlyOnThoseBelowIt() {
    classes().should().resideInAnyPackage(ORDER.toArray(String[]::new)).check(CORE);
    for (int i = 1; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(0, i).toArray(String[]::new))
          .check(CORE);
    }
  }

  @Test
  void onlyTheWiringKnowsTheRedisStore() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.molt", "..internal.redis")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..internal.redis")
        .check(CORE);
  }

  @Test
  void noSourceFileNamesTheStarter() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(file).content(UTF_8).doesNotContainIgnoringCase("dev.molt.spring", "starter");
      }
    }
  }

  @Test
  void eachLibraryStaysInItsPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.redis")
        .and()
        .doNotHaveSimpleName("LettuceSettings")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.lettuce..", "io.netty..")
        .check(CORE);
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.codec..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.fory..", "com.fasterxml..", "tools.jackson..")
        .check(CORE);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.springframework..")
        .check(CORE);
  }

  @Test
  void noStaticFieldChanges() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .beFinal()
        .check(CORE);
  }
}
