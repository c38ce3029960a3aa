package dev.bellows.kernel.column;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A growing table: a {@link ColumnBuilder} for each column. */
public final class BatchBuilder {
  private final ColumnBuilder[] columns;

  /** Present for the columns that keep repeats. */
  private final @Nullable Repeats[] repeats;

  private int rows;

  public BatchBuilder(List<Type> types) {
    columns = new ColumnBuilder[types.size()];
    repeats = new Repeats[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnBuilder(types.get(i));
    }
  }

  /**
   * A table that copies each entry of a dictionary once, and has dictionaries in its view. Its rows
   * may add up to far more bytes than it holds.
   */
  public static BatchBuilder keepingRepeats(List<Type> types) {
    BatchBuilder table = new BatchBuilder(types);
    for (int i = 0; i < types.size(); i++) {
      table.repeats[i] = types.get(i) == Type.BYTES ? new Repeats(table.columns[i]) : null;
    }
    return table;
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
      Repeats shared = repeats[i];
      if (shared == null) {
        columns[i].append(batch.columns[i], batch.rows);
      } else {
        shared.append(batch.columns[i], batch.rows);
      }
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
      Repeats shared = repeats[i];
      views[i] = shared == null ? columns[i].view() : shared.view();
    }
    return new Batch(views, rows);
  }

  public void clear() {
    for (int i = 0; i < columns.length; i++) {
      columns[i].clear();
      Repeats shared = repeats[i];
      if (shared != null) {
        shared.clear();
      }
    }
    rows = 0;
  }

  public long usedBytes() {
    long bytes = 0;
    for (ColumnBuilder column : columns) {
      bytes += column.usedBytes() + 8L * Math.max(0, rows - column.rows());
    }
    return bytes;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (int i = 0; i < columns.length; i++) {
      Repeats shared = repeats[i];
      bytes += columns[i].retainedBytes() + (shared == null ? 0 : shared.retainedBytes());
    }
    return bytes;
  }

  public long largestArrayBytes() {
    long bytes = columns.length == 0 ? 0 : 8L * rows;
    for (ColumnBuilder column : columns) {
      bytes = Math.max(bytes, column.largestArrayBytes());
    }
    return bytes;
  }
}
