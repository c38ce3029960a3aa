package dev.bellows.engine.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThresholdTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0, false, 0",
    "' 1024 ', 1024, false, 1024",
    "100 rows, 100, false, 100",
    "9223372036854775807, 9223372036854775807, false, 9223372036854775807",
    "0m, 0, true, 0b",
    "100b, 100, true, 100b",
    "512k, 524288, true, 512k",
    "64m, 67108864, true, 64m",
    "64MB, 67108864, true, 64m",
    "1536 MiB, 1610612736, true, 1536m",
    "1024m, 1073741824, true, 1g",
    "2048T, 2251799813685248, true, 2048t"
  })
  void readsASizeAndWritesItBack(String text, long amount, boolean inBytes, String written) {
    Threshold threshold = Threshold.parse(text);
    assertThat(threshold).isEqualTo(new Threshold(amount, inBytes)).hasToString(written);
    assertThat(Threshold.parse(written)).isEqualTo(threshold);
  }

  @ParameterizedTest
  @CsvSource({
    "'', is missing",
    "-5, is negative",
    "'1,000', thousands separator",
    "1 000, thousands separator",
    "1.5g, fraction",
    "64x, is not a size",
    "1e6, is not a size",
    "m, is not a size",
    "9223372036854775808, too large",
    "8388608t, too large"
  })
  void refusesAnythingElseWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Threshold.parse(text))
        .withMessageContaining(cause);
  }
}
