package dev.bellows.spark.cache;

import dev.bellows.engine.block.StoredColumn;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Extremes;
import dev.bellows.spark.row.ColumnRow;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Joins small batches up, and encodes them with the statistics that Spark expects. */
final class CacheEncoder {

  private final Operator input;
  private final List<DataType> types;
  private final TaskScope scope;
  private final List<StoredColumn> encoders;
  private final BatchBuilder held;
  private @Nullable Batch ahead;
  private boolean ended;

  CacheEncoder(Operator input, List<DataType> types, TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.types = types;
    this.scope = scope;
    encoders = types.stream().map(type -> new StoredColumn()).toList();
    held = new BatchBuilder(Layout.typesOf(types));
  }

  @Nullable CachedBatch next() {
    held.clear();
    for (Batch batch = peek(); batch != null; batch = peek()) {
      if (held.rows() > 0
          && (held.rows() + batch.rows > Batch.MAX_ROWS
              || held.usedBytes() > ByteBoundedOperator.MAX_BYTES)) {
        break;
      }
      ahead = null;
      if (held.rows() == 0 && batch.rows > Batch.MAX_ROWS / 2) {
        return encode(batch);
      }
      held.append(batch);
    }
    return held.rows() == 0 ? null : encode(held.view());
  }

  private @Nullable Batch peek() {
    if (ahead == null && !ended) {
      scope.checkCancelled();
      ahead = input.next();
      ended = ahead == null;
    }
    return ahead;
  }

  /** Each column has [least][greatest][nulls][rows][bytes]. */
  private CachedBatch encode(Batch batch) {
    byte[][] blocks = new byte[types.size()][];
    List<@Nullable Object> statistics = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Column column = batch.columns[i];
      blocks[i] = encoders.get(i).encode(column, batch.rows);
      Extremes extremes =
          Layout.canCompare(types.get(i)) ? Extremes.of(column, batch.rows) : new Extremes(-1, -1);
      statistics.add(bound(batch, i, extremes.least()));
      statistics.add(bound(batch, i, extremes.greatest()));
      statistics.add(
          column.nulls == null
              ? 0
              : (int) IntStream.range(0, batch.rows).filter(column::isNull).count());
      statistics.add(batch.rows);
      statistics.add((long) blocks[i].length);
    }
    return new DefaultCachedBatch(batch.rows, blocks, new GenericInternalRow(statistics.toArray()));
  }

  private @Nullable Object bound(Batch batch, int field, int row) {
    if (row < 0 || types.get(field) instanceof BinaryType) {
      return null;
    }
    Object value = new ColumnRow().at(batch.columns, row).get(field, types.get(field));
    return InternalRow.copyValue(value);
  }
}
