package dev.bellows.cuda.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelStoreTest {
  @TempDir Path folder;
  private int compilations;

  @Test
  void anotherProcessFindsWhatWasCompiled() {
    get(folder, "one");
    get(folder, "one");
    assertThat(compilations).isEqualTo(1);
    get(folder, "two");
    assertThat(compilations).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 33, 100})
  void aDamagedFileOnlyCostsACompilation(int size) throws IOException {
    get(folder, "one");
    Path file = folder.toFile().listFiles()[0].toPath();
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), size));
    get(folder, "one");
    get(folder, "one");
    assertThat(compilations).isEqualTo(2);
  }

  @Test
  void soDoesAFolderThatCannotBeMade() throws IOException {
    get(Files.createFile(folder.resolve("file")).resolve("kernels"), "one");
    assertThat(compilations).isEqualTo(1);
  }

  private void get(Path place, String source) {
    Supplier<byte[]> compile =
        () -> {
          compilations++;
          return source.getBytes(UTF_8);
        };
    assertThat(new KernelStore(place).get(source, compile)).asString(UTF_8).isEqualTo(source);
  }
}
