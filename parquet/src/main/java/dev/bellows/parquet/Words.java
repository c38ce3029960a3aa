package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The words of a batch or of a dictionary, while they are being decoded. */
final class Words {
  final long[] low;

  /** Present only for wide decimals that are stored as byte strings. */
  private final long @Nullable [] high;

  private final @Nullable BinaryDecimals wideDecimals;
  private final Conversion conversion;
  private final @Nullable LongUnaryOperator adjustment;

  Words(ColumnRequest.Stored request, int size) {
    conversion = request.conversion();
    adjustment = request.adjustment();
    boolean wide =
        request.type() == Type.WIDE_DECIMAL && conversion == Conversion.FROM_BINARY_DECIMAL;
    low = new long[size];
    high = wide ? new long[size] : null;
    wideDecimals = wide ? new BinaryDecimals(request.precision()) : null;
  }

  /** Turns what a decoder left in {@link #low} into values. */
  void convert(int from, int to, byte[] bytes) {
    if (high != null && wideDecimals != null) {
      wideDecimals.toTwoWords(low, high, from, to, bytes);
    } else {
      conversion.apply(low, from, to, bytes);
    }
    if (adjustment != null) {
      for (int i = from; i < to; i++) {
        low[i] = adjustment.applyAsLong(low[i]);
      }
    }
  }

  boolean isWide() {
    return high != null;
  }

  /** Turns the ids in {@link #low} into values, if those take two words. */
  void lookUpIfWide(Words dictionary, int from, int to) {
    if (high == null || dictionary.high == null) {
      return;
    }
    for (int i = from; i < to; i++) {
      int id = (int) low[i];
      low[i] = dictionary.low[id];
      high[i] = dictionary.high[id];
    }
  }

  /** Moves the values in {@code from..packedEnd} out to the rows up to {@code to} not null. */
  void spread(boolean[] nulls, int from, int packedEnd, int to) {
    spread(low, nulls, from, packedEnd, to);
    if (high != null) {
      spread(high, nulls, from, packedEnd, to);
    }
  }

  private static void spread(long[] words, boolean[] nulls, int from, int packedEnd, int to) {
    // No branch on the nulls: at a null row, some word in range is read and then masked away.
    int source = packedEnd;
    for (int row = to - 1; row >= from; row--) {
      int present = nulls[row] ? 0 : 1;
      source -= present;
      words[row] = words[source] & -present;
    }
  }

  /** These words, which all came from one page if they are strings. */
  Column toColumn(Type type, PageDecoder page, boolean @Nullable [] nulls, int count) {
    if (type != Type.BYTES) {
      return type == Type.WIDE_DECIMAL
          ? Column.ofWideDecimals(low, highIfNeeded(count), nulls)
          : Column.ofNumbers(type, low, nulls);
    }
    Dictionary strings = page.strings();
    return strings == null
        ? Column.ofSlices(page.bytes(), low, nulls)
        : Column.ofIds(strings, low, nulls);
  }

  /** The upper words, or null if the first {@code count} values all fit their lower one. */
  private long @Nullable [] highIfNeeded(int count) {
    if (high == null) {
      return null;
    }
    long difference = 0;
    for (int i = 0; i < count; i++) {
      difference |= high[i] ^ (low[i] >> 63);
    }
    return difference == 0 ? null : high;
  }
}
