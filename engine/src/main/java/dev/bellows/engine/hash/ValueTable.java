package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers one column's distinct values, looking each entry of a dictionary up only once. */
public final class ValueTable {
  private final KeyTable table;
  private final @Nullable SmallDomainIndex entries;

  public ValueTable(Type type) {
    table = KeyTable.create(List.of(type));
    entries = type == Type.BYTES ? new SmallDomainIndex(1) : null;
  }

  public void insert(Column values, int count, int[] ids) {
    Batch keys = new Batch(new Column[] {values}, count);
    if (entries == null || !entries.tryInsert(keys, table, ids)) {
      table.insert(keys, ids);
    }
  }

  /** By id. */
  public Batch values() {
    return table.keys();
  }
}
