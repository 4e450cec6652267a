package io.icelift.dist;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBoundariesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("/test-classes/") && !location.contains("/testkit/"))
          .importPackages("io.icelift");

  @Test
  void modulesDependOnlyOnThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy(module("engine-core"))
        .layer("sql")
        .definedBy(module("sql"))
        .layer("source")
        .definedBy(module("source-jdbc"))
        .layer("lake")
        .definedBy(module("lake"))
        .layer("processors")
        .definedBy(module("processors"))
        .layer("spark")
        .definedBy(module("engine-spark"))
        .layer("authoring")
        .definedBy(module("authoring"))
        .layer("lineage")
        .definedBy(module("lineage"))
        .layer("trino")
        .definedBy(module("engine-trino"))
        .layer("server")
        .definedBy(module("server"))
        .layer("console")
        .definedBy(module("console"))
        .layer("cli")
        .definedBy(module("cli"))
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("sql")
        .mayOnlyAccessLayers("core")
        .whereLayer("source")
        .mayOnlyAccessLayers("core")
        .whereLayer("lake")
        .mayOnlyAccessLayers("core")
        .whereLayer("processors")
        .mayOnlyAccessLayers("core")
        .whereLayer("authoring")
        .mayOnlyAccessLayers("core", "source", "lake")
        .whereLayer("lineage")
        .mayOnlyAccessLayers("core")
        .whereLayer("server")
        .mayOnlyAccessLayers("core", "source", "lake")
        .whereLayer("trino")
        .mayOnlyAccessLayers("core", "source")
        .whereLayer("console")
        .mayOnlyAccessLayers("core", "source", "lake", "authoring", "server")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core", "source", "lake")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.spark.launcher.., server",
    "org.apache.iceberg.spark.., engine-spark",
    "scala.., engine-spark",
    "io.trino.., engine-trino",
    "org.apache.ibatis.., engine-core",
    "org.flywaydb.., sql",
    "io.openlineage.., lineage",
    "picocli.., cli",
    "org.apache.logging.log4j.., cli"
  })
  void libraryStaysInItsModule(String library, String module) {
    noClasses()
        .that(not(module(module)))
        .should()
        .dependOnClassesThat(resideInAPackage(library))
        .check(PRODUCT);
  }

  @Test
  void theServerKnowsOfSparkOnlyItsLauncher() {
    noClasses()
        .that(not(module("engine-spark")))
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.spark..")
                .and(not(resideInAPackage("org.apache.spark.launcher"))))
        .check(PRODUCT);
  }

  @Test
  void nothingPrintsPastTheConsoleThatMasksSecrets() {
    noClasses().should(ACCESS_STANDARD_STREAMS).check(PRODUCT);
  }

  private static DescribedPredicate<JavaClass> module(String name) {
    // Built in this run, or taken from the local repository.
    String location = ".*/(%s/target|icelift-%s)/.*".formatted(name, name);
    return describe(
        "in " + name,
        type ->
            type.getSource()
                .filter(file -> file.getUri().toString().matches(location))
                .isPresent());
  }
}
