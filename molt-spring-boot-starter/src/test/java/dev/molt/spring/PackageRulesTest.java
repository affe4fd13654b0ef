package dev.molt.spring;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
  @Test
  void dependenciesRunOneWay() {
    slices()
        .matching("dev.molt.(**)")
        .should()
        .beFreeOfCycles()
        .check(
            new ClassFileImporter()
                .importUrl(
                    MoltCacheManager.class.getProtectionDomain().getCodeSource().getLocation()));
  }
}
