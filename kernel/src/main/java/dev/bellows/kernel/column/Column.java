package dev.bellows.kernel.column;

import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Strings;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of one column's values. Every type takes one 64-bit word a row, so gathering,
 * hashing, sorting and encoding are each written once.
 *
 * <p>The arrays may be longer than the batch. At a null row, {@code values} and {@code high} hold
 * 0.
 */
public final class Column {
  private static final byte[] NO_BYTES = {};

  public final Type type;
  public final long[] values;

  /** Absent when no row is null. */
  public final boolean @Nullable [] nulls;

  /** The upper words of 128-bit decimals. Absent when every value fits {@code values}. */
  public final long @Nullable [] high;

  /** What slices point into; empty unless the type is BYTES. */
  public final byte[] bytes;

  /** When present, {@code values} holds ids, not slices. */
  public final @Nullable Dictionary dictionary;

  Column(
      Type type,
      long[] values,
      boolean @Nullable [] nulls,
      long @Nullable [] high,
      byte[] bytes,
      @Nullable Dictionary dictionary) {
    this.type = type;
    this.values = values;
    this.nulls = nulls;
    this.high = high;
    this.bytes = bytes;
    this.dictionary = dictionary;
  }

  public static Column ofNumbers(Type type, long[] values, boolean @Nullable [] nulls) {
    return new Column(type, values, nulls, null, NO_BYTES, null);
  }

  public static Column ofWideDecimals(
      long[] low, long @Nullable [] high, boolean @Nullable [] nulls) {
    return new Column(Type.WIDE_DECIMAL, low, nulls, high, NO_BYTES, null);
  }

  public static Column ofSlices(byte[] bytes, long[] slices, boolean @Nullable [] nulls) {
    return new Column(Type.BYTES, slices, nulls, null, bytes, null);
  }

  public static Column ofIds(Dictionary dictionary, long[] ids, boolean @Nullable [] nulls) {
    return new Column(Type.BYTES, ids, nulls, null, dictionary.bytes, dictionary);
  }

  public static Column allNull(Type type, int rows) {
    boolean[] nulls = new boolean[rows];
    Arrays.fill(nulls, true);
    return ofNumbers(type, new long[rows], nulls);
  }

  /** The same slices, each as an entry of a dictionary. Their bytes must never change. */
  public Column asOwnDictionary(int rows) {
    long[] ids = new long[rows];
    Arrays.setAll(ids, row -> isNull(row) ? 0 : row);
    return ofIds(Dictionary.of(this, rows), ids, nulls);
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The row's range of {@link #bytes}, with or without a dictionary. */
  public long slice(int row) {
    return dictionary == null ? values[row] : dictionary.slices[(int) values[row]];
  }

  public long highWord(int row) {
    return high == null ? values[row] >> 63 : high[row];
  }

  public boolean fitsOneWord(int row) {
    return high == null || high[row] == values[row] >> 63;
  }

  /** Ascending as SQL orders them, for values that are not null. */
  public int compare(int row, Column other, int otherRow) {
    long first = values[row];
    long second = other.values[otherRow];
    return switch (type) {
      case INT32, INT64 -> Long.compare(first, second);
      case FLOAT32, FLOAT64 ->
          Long.compare(
              Floats.rank(Double.longBitsToDouble(first)),
              Floats.rank(Double.longBitsToDouble(second)));
      case BYTES -> Strings.compare(bytes, slice(row), other.bytes, other.slice(otherRow));
      case WIDE_DECIMAL -> {
        int order = Long.compare(highWord(row), other.highWord(otherRow));
        yield order != 0 ? order : Long.compareUnsigned(first, second);
      }
    };
  }

  public BigInteger bigInteger(int row) {
    long low = values[row];
    if (fitsOneWord(row)) {
      return BigInteger.valueOf(low);
    }
    // The low word is read as signed, so its top bit carries into the high one.
    return BigInteger.valueOf(highWord(row) + (low >>> 63))
        .shiftLeft(64)
        .add(BigInteger.valueOf(low));
  }
}
