package dev.bellows.kernel.column;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing column that owns copies of all that is appended to it. */
public final class ColumnBuilder {
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 16;

  private final Type type;
  private long[] values = new long[16];
  private boolean @Nullable [] nulls;
  private long @Nullable [] high;
  private byte[] bytes = {};
  private int byteCount;
  private int rows;

  public ColumnBuilder(Type type) {
    this.type = type;
  }

  public Type type() {
    return type;
  }

  public int rows() {
    return rows;
  }

  /** Valid until the next change. */
  public Column view() {
    return new Column(type, values, nulls, high, bytes, null);
  }

  /** Empties the column and keeps its arrays. */
  public void clear() {
    rows = 0;
    byteCount = 0;
    nulls = null;
    high = null;
  }

  public long usedBytes() {
    return 8L * rows + byteCount;
  }

  public long retainedBytes() {
    int perRow = 8 + (nulls == null ? 0 : 1) + (high == null ? 0 : 8);
    return (long) perRow * values.length + bytes.length;
  }

  public long largestArrayBytes() {
    return Math.max(8L * values.length, bytes.length);
  }

  public void appendWord(long word) {
    reserveRows(1);
    if (high != null) {
      high[rows] = word >> 63;
    }
    values[rows++] = word;
  }

  public void appendNull() {
    appendWord(0);
    allocateNulls()[rows - 1] = true;
  }

  public void appendWide(long highWord, long lowWord) {
    appendWord(lowWord);
    if (highWord != lowWord >> 63) {
      allocateHigh()[rows - 1] = highWord;
    }
  }

  public void appendWide(BigInteger value) {
    appendWide(value.shiftRight(64).longValue(), value.longValue());
  }

  public void appendBytes(byte[] source) {
    appendBytes(source, 0, source.length);
  }

  public void appendBytes(byte[] source, int start, int length) {
    int target = appendBlank(length);
    System.arraycopy(source, start, bytes, target, length);
  }

  /** Appends a byte string for the caller to fill in {@link #bytes()}, and returns its start. */
  public int appendBlank(int length) {
    reserveBytes(length);
    appendWord(Slices.of(byteCount, length));
    byteCount += length;
    return byteCount - length;
  }

  /** Lengthens the last byte string, and returns where the new part starts in {@link #bytes()}. */
  public int extend(byte[] source, int start, int length) {
    reserveBytes(length);
    System.arraycopy(source, start, bytes, byteCount, length);
    byteCount += length;
    values[rows - 1] += length;
    return byteCount - length;
  }

  /** Takes back the last row, which must not be null. */
  public void removeLast() {
    rows--;
    byteCount -= type == Type.BYTES ? Slices.length(values[rows]) : 0;
  }

  public byte[] bytes() {
    return bytes;
  }

  public void appendRow(Column source, int row) {
    if (source.isNull(row)) {
      appendNull();
    } else if (type == Type.BYTES) {
      long slice = source.slice(row);
      appendBytes(source.bytes, Slices.start(slice), Slices.length(slice));
    } else if (source.high == null) {
      appendWord(source.values[row]);
    } else {
      appendWide(source.high[row], source.values[row]);
    }
  }

  public void append(Column source, int count) {
    reserveRows(count);
    if (high != null || source.high != null) {
      for (int row = 0; row < count; row++) {
        appendRow(source, row);
      }
      return;
    }
    if (type == Type.BYTES) {
      copyStrings(source, count);
    } else {
      System.arraycopy(source.values, 0, values, rows, count);
    }
    if (source.nulls != null) {
      System.arraycopy(source.nulls, 0, allocateNulls(), rows, count);
    }
    rows += count;
  }

  private void copyStrings(Column source, int count) {
    long[] target = values;
    long total = 0;
    for (int row = 0; row < count; row++) {
      target[rows + row] = source.isNull(row) ? 0 : source.slice(row);
      total += Slices.length(target[rows + row]);
    }
    reserveBytes(total);
    int at = byteCount;
    for (int row = rows; row < rows + count; row++) {
      int length = Slices.length(target[row]);
      System.arraycopy(source.bytes, Slices.start(target[row]), bytes, at, length);
      target[row] = length == 0 ? 0 : Slices.of(at, length);
      at += length;
    }
    byteCount = at;
  }

  private boolean[] allocateNulls() {
    if (nulls == null) {
      nulls = new boolean[values.length];
    }
    return nulls;
  }

  private long[] allocateHigh() {
    if (high == null) {
      high = new long[values.length];
      for (int row = 0; row < rows; row++) {
        high[row] = values[row] >> 63;
      }
    }
    return high;
  }

  private void reserveRows(int count) {
    if (count > values.length - rows) {
      values = Arrays.copyOf(values, grown(values.length, (long) rows + count));
      nulls = nulls == null ? null : Arrays.copyOf(nulls, values.length);
      high = high == null ? null : Arrays.copyOf(high, values.length);
    }
  }

  private void reserveBytes(long count) {
    if (count > bytes.length - byteCount) {
      bytes = Arrays.copyOf(bytes, grown(bytes.length, byteCount + count));
    }
  }

  private static int grown(int length, long needed) {
    if (needed > MAX_LENGTH) {
      throw new IllegalStateException("A column in memory cannot hold over 2 GB or 2^31 rows");
    }
    return (int) Math.min(MAX_LENGTH, Math.max(needed, 2L * length));
  }
}
