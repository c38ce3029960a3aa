package dev.bellows.kernel.column;

/** Reusable room for one batch: a {@link ColumnBuffer} for each column. */
public final class BatchBuffer {
  private ColumnBuffer[] buffers = {};

  public Batch gather(Batch source, int[] positions, int rows) {
    Column[] columns = new Column[fit(source)];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = buffers[i].gather(source.columns[i], positions, rows);
    }
    return new Batch(columns, rows);
  }

  public Batch range(Batch source, int from, int rows) {
    Column[] columns = new Column[fit(source)];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = buffers[i].range(source.columns[i], from, rows);
    }
    return new Batch(columns, rows);
  }

  private int fit(Batch source) {
    if (buffers.length < source.columns.length) {
      buffers = ColumnBuffer.array(source.columns.length);
    }
    return source.columns.length;
  }
}
