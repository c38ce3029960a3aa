package dev.bellows.spark.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.text.LetterCase;
import org.apache.spark.sql.catalyst.util.CollationSupport;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every character that we change or keep ourselves, against both of Spark's ways. */
class LetterCaseTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void agreesWithSpark(boolean toUpper) {
    LetterCase ours = new LetterCase(toUpper);
    ColumnBuilder result = new ColumnBuilder(Type.BYTES);
    int taken = 0;
    for (int point = 0; point < 0x20000; point++) {
      UTF8String text = UTF8String.fromString("aB" + Character.toString(point) + " Z");
      result.clear();
      if (ours.append(text.getBytes(), 0, text.numBytes(), result)) {
        UTF8String changed =
            UTF8String.fromBytes(result.bytes(), 0, Slices.length(result.view().values[0]));
        assertThat(changed)
            .isEqualTo(
                toUpper
                    ? CollationSupport.Upper.execBinaryICU(text)
                    : CollationSupport.Lower.execBinaryICU(text))
            .isEqualTo(toUpper ? text.toUpperCase() : text.toLowerCase());
        taken++;
      }
    }
    assertThat(taken).isGreaterThan(40_000);
  }
}
