package dev.bellows.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bellows.bench.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A layer is a Maven module, and calls only the layers before it. */
class LayersTest {
  private static final List<String> WITHOUT_SPARK =
      List.of("kernel", "simd", "cuda", "parquet", "engine", "learn");
  private static final List<String> LAYERS =
      Stream.concat(WITHOUT_SPARK.stream(), Stream.of("spark-bridge", "spark", "bench", "cli"))
          .toList();
  private static final Path ROOT = Project.current().root();

  @ParameterizedTest
  @FieldSource("WITHOUT_SPARK")
  void lowerLayersKnowNoSpark(String layer) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(load(List.of(layer)));
  }

  @ParameterizedTest
  @FieldSource("LAYERS")
  void callsGoOnlyDownward(String layer) {
    checkCallsStayWithin(layer, LAYERS.subList(0, LAYERS.indexOf(layer) + 1));
  }

  @Test
  void theBridgeDependsOnSparkAlone() {
    checkCallsStayWithin("spark-bridge", List.of("spark-bridge"));
  }

  /**
   * Under --jars our classes have a loader of their own, so Spark's packages are closed to them.
   */
  @Test
  void everyClassIsInOurOwnPackages() {
    classes().should().resideInAPackage("dev.bellows..").check(load(LAYERS));
  }

  @Test
  void everyModuleWithCodeIsALayer() throws IOException {
    try (Stream<Path> folders = Files.list(ROOT)) {
      assertThat(folders.filter(folder -> Files.isDirectory(folder.resolve("src/main/java"))))
          .extracting(folder -> folder.getFileName().toString())
          .isNotEmpty()
          .isSubsetOf(LAYERS);
    }
  }

  private static void checkCallsStayWithin(String layer, List<String> allowedLayers) {
    JavaClasses allowed = load(allowedLayers);
    noClasses()
        .should()
        .dependOnClassesThat(
            describe(
                "belong to a layer other than " + allowedLayers,
                (JavaClass target) -> {
                  String name = target.getBaseComponentType().getName();
                  return name.startsWith("dev.bellows.") && !allowed.contain(name);
                }))
        .check(load(List.of(layer)));
  }

  private static JavaClasses load(List<String> layers) {
    return new ClassFileImporter()
        .importPaths(
            layers.stream().map(layer -> ROOT.resolve(layer + "/target/classes")).toList());
  }
}
