package dev.bellows.engine.block;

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
 * block  = rows:int column* padding:long
 * column = flags:byte [null bits] words [high words] [bytes]     words of BYTES are lengths
 * words  = base:long width:byte (value - base, in width bytes)*
 * </pre>
 */
public final class BlockEncoder {
  static final int HAS_NULLS = 1;
  static final int HAS_HIGH = 2;

  private static final int WORDS_HEADER = 9;

  private final ColumnBuffer flat = new ColumnBuffer();
  private final ColumnBuffer lengths = new ColumnBuffer();
  private byte[] buffer = new byte[1024];
  private int size;

  public byte[] encode(Batch batch) {
    Memory.writeInt(buffer, 0, batch.rows);
    size = 4;
    for (Column column : batch.columns) {
      writeColumn(flat.flatten(column, batch.rows), batch.rows);
    }
    Memory.writeLong(buffer, size, 0);
    return Arrays.copyOf(buffer, size + Block.PADDING);
  }

  private void writeColumn(Column column, int rows) {
    reserve(1 + (rows + 7) / 8);
    buffer[size++] =
        (byte) ((column.nulls == null ? 0 : HAS_NULLS) | (column.high == null ? 0 : HAS_HIGH));
    if (column.nulls != null) {
      writeNulls(column.nulls, rows);
    }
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
