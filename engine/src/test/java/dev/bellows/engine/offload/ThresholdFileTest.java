package dev.bellows.engine.offload;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bellows.engine.offload.ThresholdFile.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThresholdFileTest {
  private static final String MODELS =
      """
      *: 1, 10
      K40m: 100, 100000
      A10: 2, 20
      A100: 3, 1g
      A100 SXM4: 64m, 1g
      80GB: 4, 40
      L4: 5, 50
      RTX4090: 6, 60
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Tesla K40m              | K40m: 100, 100000
          NVIDIA A10              | A10: 2, 20
          NVIDIA A10G             | *: 1, 10
          NVIDIA A100-SXM4-80GB   | A100 SXM4: 64m, 1g
          NVIDIA A100 80GB PCIe   | A100: 3, 1g
          NVIDIA L4               | L4: 5, 50
          NVIDIA L40S             | *: 1, 10
          NVIDIA GeForce RTX 4090 | RTX4090: 6, 60
          """)
  void theLongestModelOfWholeWordsWins(String card, String line) {
    assertThat(ThresholdFile.parse("gpus.conf", MODELS).lineFor(card).map(Line::toString))
        .hasValue(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# Nothing yet", "A10: 1, 2"})
  void withNoDefaultACardMayHaveNoLine(String text) {
    assertThat(ThresholdFile.parse("gpus.conf", text).lineFor("NVIDIA A100")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFK40m: 100, 64m",
        "\uFEFF# Model: least, most\r\n\r\n  \r\nK40m: 100, 64m # measured\r\n",
        "*: 1, 2\rK40m:100,64m\r",
        "\ttesla   k40M  :\t100 ,  64 MB  ",
        "Tesla\u00A0K40m:\u00A0100,\u00A064m\u00A0"
      })
  void howALineIsTypedMakesNoDifference(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("gpus.conf"), text);
    assertThat(ThresholdFile.parse("gpus.conf", ThresholdFile.read(file)).lineFor("Tesla K40m"))
        .map(line -> line.minimum() + " to " + line.maximum())
        .hasValue("100 to 64m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          K40m: 1,000, 50,000 | thousands separators
          K40m: 1,050         | thousands separators
          K40m: 1.000, 50.000 | thousands separator
          K40m: 100           | not two sizes
          K40m: 100,          | a size is missing
          K40m: 200, 100      | the minimum, 200, is above the maximum, 100
          K40m: 1g, 64m       | the minimum, 1g, is above the maximum, 64m
          K40m = 100, 200     | needs one colon
          : 100, 200          | not one model
          A1*: 100, 200       | not one model
          A10, L4: 100, 200   | not one model
          // K40m: 100, 200   | a comment starts with #
          rtx4090: 100, 200   | already given on line 1
          * : 100, 200        | already given on line 2
          """)
  void aWrongLineIsRefusedWithItsPlaceAndCause(String line, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ThresholdFile.parse("gpus.conf", "RTX 4090: 1, 2\n*: 1, 2\n\n" + line))
        .withMessageStartingWith("gpus.conf, line 4: ")
        .withMessageContaining(cause);
  }

  @Test
  void anotherEncodingIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("gpus.conf"), MODELS, UTF_16);
    assertThatIOException()
        .isThrownBy(() -> ThresholdFile.read(file))
        .withMessageContaining("gpus.conf is not UTF-8");
  }
}
