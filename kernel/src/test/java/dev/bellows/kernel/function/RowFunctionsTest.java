package dev.bellows.kernel.function;

import static dev.bellows.kernel.expression.Expression.UNFINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.Slices;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Row functions against the JDK, over more values than a table holds. */
class RowFunctionsTest {
  private static final int TRIALS = 50_000;

  private final Random random = new Random(1);

  @Test
  void datesHaveTheirCalendarFields() {
    for (int trial = 0; trial < TRIALS; trial++) {
      int day = random.nextInt() >> random.nextInt(20);
      LocalDate date = LocalDate.ofEpochDay(day);
      assertThat(LocalDate.of(Dates.year(day), Dates.month(day), Dates.dayOfMonth(day)))
          .isEqualTo(date);
      assertThat(Dates.weekday(day)).isEqualTo(date.getDayOfWeek().getValue() - 1);
    }
  }

  @Test
  void decimalDivisionRoundsHalfUpOrGivesUp() {
    int finished = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      long dividend = random.nextLong() >> random.nextInt(64);
      long divisor = random.nextLong() >> random.nextInt(64);
      int shift = random.nextInt(25);
      long quotient = Decimals.divide(dividend, divisor, shift);
      if (quotient != UNFINISHED) {
        BigDecimal scaled = BigDecimal.valueOf(dividend, -shift);
        assertThat(BigDecimal.valueOf(quotient))
            .isEqualTo(scaled.divide(BigDecimal.valueOf(divisor), 0, RoundingMode.HALF_UP));
        finished++;
      }
    }
    assertThat(finished).isGreaterThan(TRIALS / 2);
  }

  @Test
  void stringsAreSearchedAndComparedWithinTheirSlices() {
    for (int trial = 0; trial < TRIALS; trial++) {
      String text = letters(random.nextInt(40));
      String part = letters(random.nextInt(7));
      byte[] bytes = (part + text + part).getBytes(StandardCharsets.US_ASCII);
      long textSlice = Slices.of(part.length(), text.length());
      long partSlice = Slices.of(0, part.length());
      assertThat(
              List.of(
                  Search.contains(bytes, textSlice, bytes, partSlice),
                  Strings.endsWith(bytes, textSlice, bytes, partSlice),
                  Strings.compare(bytes, textSlice, bytes, partSlice) < 0))
          .containsExactly(text.contains(part), text.endsWith(part), text.compareTo(part) < 0);
    }
  }

  private String letters(int count) {
    StringBuilder text = new StringBuilder();
    random.ints(count, 'a', 'c').forEach(text::appendCodePoint);
    return text.toString();
  }
}
