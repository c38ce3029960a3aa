package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnSource;
import org.jspecify.annotations.Nullable;

/** An operator's batches as a {@link ColumnSource}. */
public final class OperatorSource implements ColumnSource {
  private final Operator input;
  private final ColumnBuffer[] buffers;
  private Column[] current = {};

  public OperatorSource(Operator input, int columns) {
    this.input = input;
    buffers = ColumnBuffer.array(columns);
  }

  @Override
  public int advance() {
    Batch batch = input.next();
    if (batch == null) {
      return 0;
    }
    current = batch.columns;
    return batch.rows;
  }

  @Override
  public Column read(int column, int @Nullable [] positions, int count) {
    return positions == null
        ? current[column]
        : buffers[column].gather(current[column], positions, count);
  }

  @Override
  public void close() {}
}
