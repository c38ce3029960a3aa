package dev.bellows.cuda.step;

import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.kernel.device.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One of the types of {@code reductions.cu}, applied to a term.
 *
 * @param words the size of its state
 */
record Reducer(Reduction reduction, @Nullable Term input, String cudaType, int words) {
  /** Only a count of rows has no input. */
  static Reducer of(Reduction reduction, @Nullable Term input) {
    if (input == null) {
      return new Reducer(reduction, null, "RowCount", 0);
    }
    return switch (reduction.kind()) {
      case COUNT_NULLS -> new Reducer(reduction, input, "WrappingSum<true>", 1);
      case SUM_WRAPPING -> new Reducer(reduction, input, "WrappingSum<false>", 1);
      case SUM_EXACT -> boundedSum(reduction, input, Long.SIZE - 1);
      case SUM_DECIMAL, SUM_DECIMAL_TOTALS ->
          boundedSum(reduction, input, Reduction.bitsWithin(reduction.precision()));
      case MINIMUM -> extreme(reduction, input, -1);
      case MAXIMUM -> extreme(reduction, input, 1);
      case COUNT_ROWS, SUM_FLOATING -> throw new IllegalArgumentException(reduction.toString());
    };
  }

  boolean isExtreme() {
    return reduction.kind() == Reduction.Kind.MINIMUM || reduction.kind() == Reduction.Kind.MAXIMUM;
  }

  boolean mayBeNull() {
    return isExtreme() || reduction.kind() == Reduction.Kind.SUM_DECIMAL_TOTALS;
  }

  private static Reducer boundedSum(Reduction reduction, Term input, int bits) {
    boolean nullSpreads = reduction.kind() == Reduction.Kind.SUM_DECIMAL_TOTALS;
    return new Reducer(reduction, input, "BoundedSum<" + bits + ", " + nullSpreads + ">", 3);
  }

  private static Reducer extreme(Reduction reduction, Term input, int sign) {
    String order =
        switch (input.type()) {
          case BYTES -> "orderBytes";
          case FLOAT32, FLOAT64 -> "orderFloats";
          case INT32, INT64, WIDE_DECIMAL -> "orderIntegers";
        };
    return new Reducer(
        reduction, input, "Extreme<" + input.name() + ", " + order + ", " + sign + ">", 1);
  }
}
