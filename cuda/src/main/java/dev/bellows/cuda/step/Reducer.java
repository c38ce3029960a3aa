package dev.bellows.cuda.step;

import dev.bellows.cuda.step.StepLayout.Result;
import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.Reduction.Kind;
import dev.bellows.kernel.expression.Expression;
import java.math.BigInteger;
import java.util.List;

/**
 * How one column of a grouping's result is made.
 *
 * @param cudaType a type of {@code reduce.cu}
 * @param words the size of that type's state
 */
record Reducer(String cudaType, int words, Result result) {

  static boolean supports(Reduction reduction, List<Expression> outputs) {
    if (reduction.kind() == Kind.COUNT_ROWS) {
      return true;
    }
    Type input = outputs.get(reduction.column()).type();
    boolean integer = input == Type.INT32 || input == Type.INT64;
    return switch (reduction.kind()) {
      case COUNT_ROWS, COUNT_NULLS, MINIMUM, MAXIMUM -> true;
      case SUM_WRAPPING, SUM_EXACT -> integer;
      case SUM_DECIMAL, SUM_DECIMAL_TOTALS -> integer || input == Type.WIDE_DECIMAL;
      case SUM_FLOATING -> input.isFloating() && reduction.type() == Type.FLOAT64;
    };
  }

  static Reducer ofKey(Term key) {
    return new Reducer("Key<" + key.name() + ">", 1, new Result(key.type(), key));
  }

  static Reducer of(Reduction reduction, List<Term> outputs) {
    Result total = new Result(reduction.type(), null);
    String input =
        reduction.kind() == Kind.COUNT_ROWS ? "one" : outputs.get(reduction.column()).name();
    return switch (reduction.kind()) {
      case COUNT_ROWS, SUM_WRAPPING -> new Reducer("WrappingSum<" + input + ">", 1, total);
      case COUNT_NULLS -> new Reducer("WrappingSum<oneIfNull<" + input + ">>", 1, total);
      case SUM_FLOATING -> new Reducer("FloatingSum<" + input + ">", 4, total);
      case SUM_EXACT -> boundedSum(input, Long.SIZE - 1, false, total);
      case SUM_DECIMAL -> boundedSum(input, bitsWithin(reduction.precision()), false, total);
      case SUM_DECIMAL_TOTALS -> boundedSum(input, bitsWithin(reduction.precision()), true, total);
      case MINIMUM -> extreme(reduction, outputs.get(reduction.column()), -1);
      case MAXIMUM -> extreme(reduction, outputs.get(reduction.column()), 1);
    };
  }

  private static Reducer boundedSum(String input, int bits, boolean nullSpreads, Result total) {
    return new Reducer("BoundedSum<" + input + ", " + bits + ", " + nullSpreads + ">", 5, total);
  }

  private static Reducer extreme(Reduction reduction, Term input, int sign) {
    String order =
        switch (input.type()) {
          case BYTES -> "orderBytes";
          case FLOAT32, FLOAT64 -> "orderFloats";
          case INT32, INT64, WIDE_DECIMAL -> "orderIntegers";
        };
    String type = "Extreme<" + input.name() + ", " + order + ", " + sign + ">";
    return new Reducer(type, 1, new Result(reduction.type(), input));
  }

  /** The greatest power of two that has at most this many digits. */
  private static int bitsWithin(int digits) {
    return BigInteger.TEN.pow(digits).bitLength() - 1;
  }
}
