package dev.bellows.kernel.column;

import org.jspecify.annotations.Nullable;

/** Batches whose columns are produced only on request, and only for the rows still wanted. */
public interface ColumnSource extends AutoCloseable {
  /** Moves on and returns the next batch's rows, at most {@link Batch#MAX_ROWS}; 0 at the end. */
  int advance();

  /**
   * Reads a column of the current batch, at most once. The result is dense: its row {@code i} is
   * the batch's row {@code positions[i]}. It is valid until the next {@link #advance}.
   *
   * @param positions ascending rows, or null for the first {@code count} rows
   */
  Column read(int column, int @Nullable [] positions, int count);

  @Override
  void close();
}
