package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.bench.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class PluginJarTest {
  private static final Path JAR = Project.current().pluginJar();

  @Test
  void isUnderTenMegabytes() throws IOException {
    assertThat(Files.size(JAR)).isLessThan(10_000_000);
  }

  @Test
  void holdsThePluginAndItsTwoLibraries() throws IOException {
    assertThat(files())
        .contains(
            "dev/bellows/BellowsPlugin.class",
            "dev/bellows/shaded/asm/ClassWriter.class",
            "com/sun/jna/Native.class",
            "com/sun/jna/linux-x86-64/libjnidispatch.so",
            "com/sun/jna/linux-aarch64/libjnidispatch.so",
            "META-INF/LICENSE",
            "META-INF/THIRD-PARTY.txt");
  }

  @Test
  void holdsNothingElse() throws IOException {
    assertThat(files())
        .allMatch(
            name ->
                name.matches(
                    "(dev/bellows|com/sun/jna|META-INF)/.*|bellows-version-info.properties"))
        .noneMatch(name -> name.matches("dev/bellows/(bench|cli)/.*|dev/bellows/.*\\.so(\\..*)?"));
  }

  /** The engines that these tests start inherit this class path, and must not find it there. */
  @Test
  void isNotOnTheTestClassPath() {
    assertThatThrownBy(() -> Class.forName("dev.bellows.BellowsPlugin"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  private static List<String> files() throws IOException {
    try (JarFile jar = new JarFile(JAR.toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
    }
  }
}
