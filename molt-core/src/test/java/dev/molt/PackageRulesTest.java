package dev.molt;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(Molt.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void dependenciesRunOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("api")
        .definedBy("dev.molt")
        .layer("engine")
        .definedBy("dev.molt.internal.engine")
        .layer("guard")
        .definedBy("dev.molt.internal.guard")
        .layer("redis")
        .definedBy("dev.molt.internal.redis")
        .layer("store")
        .definedBy("dev.molt.internal.store")
        .layer("format")
        .definedBy("dev.molt.internal.format")
        .layer("codec")
        .definedBy("dev.molt.internal.codec..")
        .layer("spi")
        .definedBy("dev.molt.spi")
        .whereLayer("engine")
        .mayOnlyAccessLayers("guard", "store", "format", "codec", "spi")
        .whereLayer("guard")
        .mayOnlyAccessLayers("store", "format", "spi")
        .whereLayer("redis")
        .mayOnlyAccessLayers("store", "format", "spi")
        .whereLayer("store")
        .mayOnlyAccessLayers("format", "spi")
        .whereLayer("format")
        .mayOnlyAccessLayers("spi")
        .whereLayer("codec")
        .mayOnlyAccessLayers("spi")
        .whereLayer("spi")
        .mayNotAccessAnyLayer()
        .check(CORE);
  }

  @Test
  void eachLibraryStaysInItsPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.redis")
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
