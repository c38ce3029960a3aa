package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.math.BigInteger;

/**
 * One running value for each group. SQL's aggregate functions are composed from these.
 *
 * @param column the input's ordinal; not read by {@link Kind#COUNT_ROWS}
 * @param type the result's type
 * @param precision the digits that a decimal sum may have
 * @param checksEachStep whether a keyed decimal sum's running totals must fit those digits too
 */
public record Reduction(Kind kind, int column, Type type, int precision, boolean checksEachStep)
    implements Serializable {
  public Reduction(Kind kind, int column, Type type, int precision) {
    this(kind, column, type, precision, true);
  }

  /** Sums start at zero. Null inputs are skipped unless stated. */
  public enum Kind {
    COUNT_ROWS,
    COUNT_NULLS,
    /** Wraps around on overflow. */
    SUM_WRAPPING,
    /** Fails once a running total leaves 64 bits. */
    SUM_EXACT,
    SUM_FLOATING,
    /** Null if the total has too many digits. */
    SUM_DECIMAL,
    /** As {@link #SUM_DECIMAL}, but a null input is an overflowed total and makes this null too. */
    SUM_DECIMAL_TOTALS,
    /** Null if there is no value. Of equal values, the first stays. */
    MINIMUM,
    MAXIMUM
  }

  /** The reduction that combines this one's partial results, found in {@code resultColumn}. */
  public Reduction merging(int resultColumn) {
    Kind merged =
        switch (kind) {
          case COUNT_ROWS, COUNT_NULLS -> Kind.SUM_WRAPPING;
          case SUM_DECIMAL -> Kind.SUM_DECIMAL_TOTALS;
          default -> kind;
        };
    return new Reduction(merged, resultColumn, type, precision, checksEachStep);
  }

  public Reduction reading(int otherColumn) {
    return new Reduction(kind, otherColumn, type, precision, checksEachStep);
  }

  /** The greatest power of two that has at most this many digits, as a number of bits. */
  public static int bitsWithin(int digits) {
    return BigInteger.TEN.pow(digits).bitLength() - 1;
  }
}
