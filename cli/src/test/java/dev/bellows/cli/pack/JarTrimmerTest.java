package dev.bellows.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarTrimmerTest {
  private static final Map<String, String> CHAIN =
      Map.of(
          "org/Loaded.class", "(ILorg/Near$Inner;)V",
          "org/Near$Inner.class", "org/Far",
          "META-INF/versions/11/org/Far.class", "",
          "org/Far.class", "org/Beyond",
          "org/Beyond.class", "");

  @TempDir Path folder;

  @Test
  void classesWithinTwoReferencesAreKept() throws IOException {
    assertThat(trim("library.jar", CHAIN))
        .hasSize(CHAIN.size() - 1)
        .doesNotContain("org/Beyond.class");
  }

  @Test
  void sparkKeepsClassesThatNothingReached() throws IOException {
    assertThat(trim("spark-core.jar", CHAIN)).hasSameElementsAs(CHAIN.keySet());
  }

  @Test
  void signaturesIndexesAndOtherPlatformsAreDropped() throws IOException {
    Map<String, String> files =
        Map.of(
            "META-INF/services/org.Service",
            "",
            "META-INF/SIGNER.RSA",
            "",
            "META-INF/INDEX.LIST",
            "",
            "linux/amd64/libzstd-jni.so",
            "",
            "linux/aarch64/libzstd-jni.so",
            "",
            "freebsd/amd64/libzstd-jni.so",
            "");
    assertThat(trim("zstd-jni.jar", files))
        .containsExactlyInAnyOrder("META-INF/services/org.Service", "linux/amd64/libzstd-jni.so");
  }

  private List<String> trim(String name, Map<String, String> files) throws IOException {
    Path jar = folder.resolve(name);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    Path copy = folder.resolve("copy.jar");
    new JarTrimmer(List.of(jar), Set.of("org/Loaded"), 2).copy(jar, copy);
    try (ZipFile trimmed = new ZipFile(copy.toFile())) {
      return trimmed.stream().map(ZipEntry::getName).toList();
    }
  }
}
