package dev.bellows.kernel.column;

import java.util.List;

/** A growing table: a {@link ColumnBuilder} for each column. */
public final class BatchBuilder {
  private final ColumnBuilder[] columns;
  private int rows;

  public BatchBuilder(List<Type> types) {
    columns = new ColumnBuilder[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnBuilder(types.get(i));
    }
  }

  public int rows() {
    return rows;
  }

  /** For callers that append to each column themselves, and then call {@link #endRows}. */
  public ColumnBuilder column(int index) {
    return columns[index];
  }

  public void endRows(int count) {
    rows = Math.addExact(rows, count);
  }

  public void append(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(batch.columns[i], batch.rows);
    }
    endRows(batch.rows);
  }

  public void appendRow(Column[] source, int row) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].appendRow(source[i], row);
    }
    endRows(1);
  }

  public void appendNullRow() {
    for (ColumnBuilder column : columns) {
      column.appendNull();
    }
    endRows(1);
  }

  /** Valid until the next change. */
  public Batch view() {
    Column[] views = new Column[columns.length];
    for (int i = 0; i < views.length; i++) {
      views[i] = columns[i].view();
    }
    return new Batch(views, rows);
  }

  public void clear() {
    for (ColumnBuilder column : columns) {
      column.clear();
    }
    rows = 0;
  }

  public long usedBytes() {
    long bytes = 0;
    for (ColumnBuilder column : columns) {
      bytes += column.usedBytes();
    }
    return bytes;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (ColumnBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  public long largestArrayBytes() {
    long bytes = 0;
    for (ColumnBuilder column : columns) {
      bytes = Math.max(bytes, column.largestArrayBytes());
    }
    return bytes;
  }
}
