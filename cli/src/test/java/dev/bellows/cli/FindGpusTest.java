package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The discovery script, with a mock nvidia-smi alone on its PATH. */
class FindGpusTest {
  private static final String THREE_CARDS = "printf '0\\n1\\n2\\n'";

  @TempDir Path folder;

  @Test
  void sparkReadsTheIndexes() throws Exception {
    MockProgram.write(folder.resolve("nvidia-smi"), THREE_CARDS);
    ResourceInformation found = ResourceInformation.parseJson(findGpus(Map.of()).output());
    assertThat(found.name()).isEqualTo("gpu");
    assertThat(found.addresses()).containsExactly("0", "1", "2");
  }

  @ParameterizedTest
  @CsvSource({"'2,0', 2 0", "'GPU-8932f937, 1', GPU-8932f937 1", "'1,-1,2', 1"})
  void theVisibleDevicesAreTheAddresses(String visible, String addresses) throws Exception {
    MockProgram.write(folder.resolve("nvidia-smi"), THREE_CARDS);
    Outcome outcome = findGpus(Map.of("CUDA_VISIBLE_DEVICES", visible));
    assertThat(ResourceInformation.parseJson(outcome.output()).addresses())
        .containsExactly(addresses.split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1"})
  void hiddenCardsAreAnError(String visible) throws Exception {
    MockProgram.write(folder.resolve("nvidia-smi"), THREE_CARDS);
    assertFails(findGpus(Map.of("CUDA_VISIBLE_DEVICES", visible)), "hides every GPU");
  }

  @ParameterizedTest
  @CsvSource({"echo No driver; exit 9, failed: No driver", "true, lists no GPU"})
  void aDriverWithNoCardIsAnError(String script, String cause) throws Exception {
    MockProgram.write(folder.resolve("nvidia-smi"), script);
    assertFails(findGpus(Map.of()), cause);
  }

  @Test
  void aMissingDriverIsAnError() throws Exception {
    assertFails(findGpus(Map.of()), "nvidia-smi is not on PATH");
  }

  private static void assertFails(Outcome outcome, String cause) {
    assertThat(outcome.errors()).contains(cause);
    assertThat(outcome.output()).isEmpty();
    assertThat(outcome.status()).isEqualTo(1);
  }

  private Outcome findGpus(Map<String, String> variables) throws IOException, InterruptedException {
    Path script = Project.current().root().resolve("tools/find-gpus");
    ProcessBuilder command = new ProcessBuilder("bash", script.toString());
    command.environment().clear();
    command.environment().put("PATH", folder.toString());
    command.environment().putAll(variables);
    return Outcome.of(command);
  }
}
