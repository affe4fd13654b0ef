package dev.molt.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
  private static final JavaClasses STARTER =
      new ClassFileImporter()
          .importUrl(MoltCacheManager.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void dependenciesRunOneWay() {
    slices().matching("dev.molt.(**)").should().beFreeOfCycles().check(STARTER);
  }

  @Test
  void theStarterUsesOnlyTheCoresPublicApi() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.molt.internal..")
        .check(STARTER);
  }
}
