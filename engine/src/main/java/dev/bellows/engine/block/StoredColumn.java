package dev.bellows.engine.block;

import dev.bellows.engine.hash.ValueTable;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;

/**
 * A batch's column as it is kept for long: two blocks, of which the second holds any dictionary.
 */
public final class StoredColumn {
  public static final int BLOCKS = 2;

  private static final byte[] NONE = {};

  /** Batches to pass over after one whose strings hardly repeated. */
  private static final int PAUSE = 16;

  private final Type type;
  private final BlockEncoder encoder = new BlockEncoder();
  private final BlockDecoder valueDecoder;
  private final BlockDecoder idDecoder = new BlockDecoder(List.of(Type.INT32));
  private int pause;

  public StoredColumn(Type type) {
    this.type = type;
    valueDecoder = new BlockDecoder(List.of(type));
  }

  public void encode(Column column, int rows, byte[][] blocks, int first) {
    blocks[first + 1] = NONE;
    Column words =
        type == Type.BYTES && --pause < 0
            ? withDictionary(column, rows, blocks, first + 1)
            : column;
    blocks[first] = encoder.encode(new Batch(new Column[] {words}, rows));
  }

  private Column withDictionary(Column column, int rows, byte[][] blocks, int place) {
    ValueTable distinct = new ValueTable(type);
    int[] ids = new int[Batch.MAX_ROWS];
    distinct.insert(column, rows, ids);
    if (distinct.values().rows > rows / 2) {
      pause = PAUSE;
      return column;
    }
    blocks[place] = encoder.encode(distinct.values());
    long[] words = new long[rows];
    Arrays.setAll(words, row -> column.isNull(row) ? 0 : ids[row]);
    return Column.ofNumbers(Type.INT32, words, column.nulls);
  }

  /** Valid until the next call. */
  public Column decode(byte[][] blocks, int first) {
    if (blocks[first + 1].length == 0) {
      return valueDecoder.decode(blocks[first]).columns[0];
    }
    Batch entries = valueDecoder.decode(blocks[first + 1]);
    Column ids = idDecoder.decode(blocks[first]).columns[0];
    Dictionary dictionary =
        new Dictionary(
            entries.columns[0].bytes, Arrays.copyOf(entries.columns[0].values, entries.rows));
    return Column.ofIds(dictionary, ids.values, ids.nulls);
  }
}
