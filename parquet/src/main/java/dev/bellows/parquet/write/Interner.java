package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;

/** Numbers distinct values from 0. */
public interface Interner {
  /** Takes at most a batch of values. */
  void intern(Column values, int count, int[] ids);

  /** The distinct values, by id. */
  Batch entries();
}
