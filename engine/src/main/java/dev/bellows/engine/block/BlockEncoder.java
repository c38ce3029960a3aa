package dev.bellows.engine.block;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.function.Memory;
import java.util.Arrays;

/**
 * Writes a batch as a block, the unit of shuffle, spill and broadcast. Reader and writer agree on
 * the column types beforehand.
 *
 * <pre>
 * block   = rows:int column* padding:long        the padding counts the bytes that dictionaries save
 * column  = flags:byte [null bits] (words [high words] | strings | ids)
 * words   = base:long width:byte (value - base, in width bytes)*
 * strings = words of their lengths, then their bytes
 * ids     = words, entries:int strings
 * </pre>
 */
public final class BlockEncoder {
  static final int HAS_NULLS = 1;
  static final int HAS_HIGH = 2;
  static final int HAS_DICTIONARY = 4;

  private static final int WORDS_HEADER = 9;

  private final ColumnBuffer flat = new ColumnBuffer();
  private final ColumnBuffer lengths = new ColumnBuffer();
  private final UsedEntries used = new UsedEntries();
  private byte[] buffer = new byte[1024];
  private int size;
  private long savedBytes;

  public byte[] encode(Batch batch) {
    Memory.writeInt(buffer, 0, batch.rows);
    size = 4;
    savedBytes = 0;
    for (Column column : batch.columns) {
      if (used.find(column, batch.rows)) {
        writeIds(column, batch.rows);
      } else {
        writeColumn(flat.flatten(column, batch.rows), batch.rows);
      }
    }
    Memory.writeLong(buffer, size, savedBytes);
    return Arrays.copyOf(buffer, size + Block.PADDING);
  }

  /** With no dictionary, as a device reads it. */
  public byte[] encodeFlat(Batch batch) {
    Column[] columns = new Column[batch.columns.length];
    Arrays.setAll(columns, i -> new ColumnBuffer().flatten(batch.columns[i], batch.rows));
    return encode(new Batch(columns, batch.rows));
  }

  /** Even empty strings count a byte, so that the padding shows any dictionary. */
  private void writeIds(Column column, int rows) {
    writeStart(column, rows, HAS_DICTIONARY);
    writeWords(used.ids, rows);
    reserve(Integer.BYTES);
    Memory.writeInt(buffer, size, used.count);
    size += Integer.BYTES;
    writeBytes(Column.ofSlices(column.bytes, used.slices, null), used.count);
    savedBytes +=
        1 + ByteBoundedOperator.byteCount(new Batch(new Column[] {column}, rows), 0, rows);
  }

  private void writeStart(Column column, int rows, int flags) {
    reserve(1 + (rows + 7) / 8);
    buffer[size++] = (byte) (flags | (column.nulls == null ? 0 : HAS_NULLS));
    if (column.nulls != null) {
      writeNulls(column.nulls, rows);
    }
  }

  private void writeColumn(Column column, int rows) {
    writeStart(column, rows, column.high == null ? 0 : HAS_HIGH);
    if (column.type == Type.BYTES) {
      writeBytes(column, rows);
    } else {
      writeWords(column.values, rows);
    }
    if (column.high != null) {
      writeWords(column.high, rows);
    }
  }

  private void writeNulls(boolean[] nulls, int rows) {
    int end = size + (rows + 7) / 8;
    Arrays.fill(buffer, size, end, (byte) 0);
    for (int row = 0; row < rows; row++) {
      buffer[size + (row >>> 3)] |= (byte) ((nulls[row] ? 1 : 0) << (row & 7));
    }
    size = end;
  }

  private void writeWords(long[] words, int rows) {
    Range range = Range.of(words, rows);
    long base = range.minimum();
    int width = (71 - Long.numberOfLeadingZeros(range.maximum() - base)) / 8;
    reserve(WORDS_HEADER + (long) width * rows);
    byte[] target = buffer;
    Memory.writeLong(target, size, base);
    target[size + 8] = (byte) width;
    int at = size + WORDS_HEADER;
    for (int row = 0; row < rows; row++) {
      Memory.writeLong(target, at, words[row] - base);
      at += width;
    }
    size = at;
  }

  private void writeBytes(Column column, int rows) {
    long[] sizes = lengths.values(rows);
    long total = 0;
    for (int row = 0; row < rows; row++) {
      sizes[row] = Slices.length(column.values[row]);
      total += sizes[row];
    }
    writeWords(sizes, rows);
    reserve(total);
    for (int row = 0; row < rows; row++) {
      long slice = column.values[row];
      System.arraycopy(column.bytes, Slices.start(slice), buffer, size, Slices.length(slice));
      size += Slices.length(slice);
    }
  }

  private void reserve(long bytes) {
    int needed = Math.toIntExact(size + bytes + Block.PADDING);
    if (needed > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(needed, 2 * buffer.length));
    }
  }
}
