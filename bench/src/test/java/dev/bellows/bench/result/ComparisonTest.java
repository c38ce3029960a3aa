package dev.bellows.bench.result;

import static dev.bellows.bench.result.Comparison.APPROXIMATE;
import static dev.bellows.bench.result.Comparison.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final List<String> COLUMNS = List.of("key", "value");
  private static final Answer EXPECTED = answer("a 1.00", "b 2.00", "b 3.00", "c 0.333333");

  @Test
  void tiedRowsMayComeInAnyOrder() {
    assertThat(compare(EXACT, "a 1.00", "b 3.00", "b 2.00", "c 0.333333")).isEmpty();
  }

  @Test
  void otherRowsMayNot() {
    assertThat(compare(EXACT, "b 2.00", "a 1.00", "b 3.00", "c 0.333333"))
        .hasValue("row 1 is [b, 2.00], not [a, 1.00]");
  }

  @Test
  void aTiedRowCountsOnce() {
    assertThat(compare(EXACT, "a 1.00", "b 2.00", "b 2.00", "c 0.333333"))
        .hasValue("row 3 is [b, 2.00], not [b, 3.00]");
  }

  @Test
  void aMissingRowIsADifference() {
    assertThat(compare(APPROXIMATE, "a 1.00", "b 2.00", "b 3.00")).hasValue("has 3 rows, not 4");
  }

  @Test
  void onlyTheApproximateComparisonForgivesRounding() {
    String[] rounded = {"a 1", "b 2.0", "b 3.00", "c 0.3333333333"};
    assertThat(compare(APPROXIMATE, rounded)).isEmpty();
    assertThat(compare(EXACT, rounded)).hasValue("row 1 is [a, 1], not [a, 1.00]");
    assertThat(compare(APPROXIMATE, "a 1.00", "b 2.00", "b 3.00", "c 0.33334")).isPresent();
    assertThat(compare(APPROXIMATE, "a NULL", "b 2.00", "b 3.00", "c 0.333333")).isPresent();
  }

  @Test
  void onlyTheExactComparisonChecksTypes() {
    Answer retyped = new Answer(COLUMNS, List.of("STRING", "DOUBLE"), EXPECTED.rows());
    assertThat(EXACT.difference(EXPECTED, retyped, List.of())).isPresent();
    assertThat(APPROXIMATE.difference(EXPECTED, retyped, List.of())).isEmpty();
  }

  private static Optional<String> compare(Comparison comparison, String... rows) {
    return comparison.difference(EXPECTED, answer(rows), List.of("key"));
  }

  private static Answer answer(String... rows) {
    return new Answer(
        COLUMNS,
        List.of("STRING", "DECIMAL"),
        Arrays.stream(rows).map(row -> List.of(row.split(" "))).toList());
  }
}
