package dev.bellows.cuda.translate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.kernel.expression.RowFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class TranslatorTest {
  /** Each method leaves the subset in one way. */
  public static final class Outside {
    static long calls;

    private Outside() {}

    public static long allocates(int size) {
      return new long[size].length;
    }

    public static long recurses(long value) {
      return value == 0 ? 0 : recurses(value >>> 1) + 1;
    }

    public static double transcends(double value) {
      return Math.sin(value);
    }

    public static long remembers(long value) {
      return value + calls;
    }

    public static long catches(long value) {
      try {
        return 1 / value;
      } catch (ArithmeticException e) {
        return 0;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "allocates, Outside.allocates uses the JVM's opcode 188",
    "recurses, recurses_J is recursive",
    "transcends, prelude.cu has no Math_sin_D",
    "remembers, Outside.calls is not a constant",
    "catches, Outside.catches catches exceptions"
  })
  void namesWhatIsOutsideTheSubset(String method, String reason) {
    assertThatThrownBy(() -> new Translator().addFunction(RowFunction.of(Outside.class, method)))
        .isInstanceOf(UntranslatableException.class)
        .hasMessageContaining(reason);
  }
}
