package dev.bellows.engine.block;

import dev.bellows.engine.hash.ValueTable;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.stream.IntStream;

/** A batch's column as it is kept for long: one block, in which strings that repeat stand once. */
public final class StoredColumn {
  /** Batches to pass over after one whose strings hardly repeated. */
  private static final int PAUSE = 16;

  private final BlockEncoder encoder = new BlockEncoder();
  private int pause;

  public byte[] encode(Column column, int rows) {
    boolean mayRepeat = column.type == Type.BYTES && rows > 0 && --pause < 0;
    return encoder.encode(
        new Batch(new Column[] {mayRepeat ? withDictionary(column, rows) : column}, rows));
  }

  private Column withDictionary(Column column, int rows) {
    ValueTable distinct = new ValueTable(Type.BYTES);
    int[] ids = new int[rows];
    distinct.insert(column, rows, ids);
    pause = distinct.values().rows > rows / 2 ? PAUSE : 0;
    return distinct.stringsOf(IntStream.of(ids).asLongStream().toArray(), rows);
  }
}
