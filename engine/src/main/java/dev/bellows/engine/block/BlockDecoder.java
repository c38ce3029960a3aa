package dev.bellows.engine.block;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.function.Memory;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what {@link BlockEncoder} wrote. A result is valid until the next call. */
public final class BlockDecoder {
  private final List<Type> types;
  private final int[] wanted;
  private final boolean[] isWanted;
  private final ColumnBuffer[] buffers;
  private int position;

  public BlockDecoder(List<Type> types) {
    this(types, Operators.firstOrdinals(types.size()));
  }

  /** Decodes only the wanted columns, and gives them in that order. */
  public BlockDecoder(List<Type> types, int[] wanted) {
    this.types = types;
    this.wanted = wanted;
    buffers = ColumnBuffer.array(types.size());
    isWanted = new boolean[types.size()];
    for (int column : wanted) {
      isWanted[column] = true;
    }
  }

  public static int rows(byte[] block) {
    return Memory.readInt(block, 0);
  }

  /** About how many more bytes it would have with no dictionaries; 0 if it has none. */
  public static long savedBytes(byte[] block) {
    return block.length < Block.PADDING ? 0 : Memory.readLong(block, block.length - Block.PADDING);
  }

  public Operator decodeAll(Iterator<byte[]> blocks) {
    return () -> blocks.hasNext() ? decode(blocks.next()) : null;
  }

  public Batch decode(byte[] block) {
    try {
      return decodeColumns(block);
    } catch (IndexOutOfBoundsException e) {
      throw corrupt();
    }
  }

  private Batch decodeColumns(byte[] block) {
    int rows = rows(block);
    if (rows < 0 || rows > Batch.MAX_ROWS) {
      throw corrupt();
    }
    position = 4;
    Column[] columns = new Column[types.size()];
    for (int i = 0; i < columns.length; i++) {
      if (isWanted[i] || types.get(i) == Type.BYTES) {
        columns[i] = readColumn(block, types.get(i), rows, buffers[i]);
      } else {
        skipNumbers(block, rows);
      }
    }
    if (position + Block.PADDING != block.length) {
      throw corrupt();
    }
    return new Batch(columns, rows).select(wanted);
  }

  private Column readColumn(byte[] block, Type type, int rows, ColumnBuffer buffer) {
    int flags = block[position++];
    boolean[] nulls =
        (flags & BlockEncoder.HAS_NULLS) == 0 ? null : readNulls(block, rows, buffer.nulls(rows));
    long[] words = readWords(block, rows, buffer.values(rows));
    if (type == Type.BYTES) {
      return (flags & BlockEncoder.HAS_DICTIONARY) == 0
          ? Column.ofSlices(block, toSlices(block, words, rows), nulls)
          : Column.ofIds(readDictionary(block, words, rows), words, nulls);
    }
    return (flags & BlockEncoder.HAS_HIGH) == 0
        ? Column.ofNumbers(type, words, nulls)
        : Column.ofWideDecimals(words, readWords(block, rows, buffer.high(rows)), nulls);
  }

  private long[] toSlices(byte[] block, long[] lengths, int count) {
    int at = position;
    for (int i = 0; i < count; i++) {
      int length = (int) lengths[i];
      if (length < 0 || length > block.length - at) {
        throw corrupt();
      }
      lengths[i] = length == 0 ? 0 : Slices.of(at, length);
      at += length;
    }
    position = at;
    return lengths;
  }

  private Dictionary readDictionary(byte[] block, long[] ids, int rows) {
    int count = Memory.readInt(block, position);
    position += Integer.BYTES;
    Range range = Range.of(ids, rows);
    if (count < 1 || count > rows || range.minimum() < 0 || range.maximum() >= count) {
      throw corrupt();
    }
    return new Dictionary(block, toSlices(block, readWords(block, count, new long[count]), count));
  }

  private void skipNumbers(byte[] block, int rows) {
    int flags = block[position++];
    position += (flags & BlockEncoder.HAS_NULLS) == 0 ? 0 : (rows + 7) / 8;
    for (int parts = (flags & BlockEncoder.HAS_HIGH) == 0 ? 1 : 2; parts > 0; parts--) {
      position += 9 + block[position + 8] * rows;
    }
  }

  private boolean @Nullable [] readNulls(byte[] block, int rows, boolean[] nulls) {
    boolean any = false;
    for (int row = 0; row < rows; row++) {
      nulls[row] = ((block[position + (row >>> 3)] >> (row & 7)) & 1) != 0;
      any |= nulls[row];
    }
    position += (rows + 7) / 8;
    return any ? nulls : null;
  }

  private long[] readWords(byte[] block, int rows, long[] words) {
    long base = Memory.readLong(block, position);
    int width = block[position + 8];
    long mask = width == 8 ? -1 : (1L << (8 * width)) - 1;
    int at = position + 9;
    for (int row = 0; row < rows; row++) {
      words[row] = base + (Memory.readLong(block, at) & mask);
      at += width;
    }
    position = at;
    return words;
  }

  private static IllegalStateException corrupt() {
    return new IllegalStateException("A block of columns is corrupt");
  }
}
