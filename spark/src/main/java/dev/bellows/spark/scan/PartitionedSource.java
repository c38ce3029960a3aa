package dev.bellows.spark.scan;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import org.jspecify.annotations.Nullable;

/** A file's columns, followed by its partition's values. */
final class PartitionedSource implements ColumnSource {
  private final ColumnSource file;
  private final int fileColumns;
  private final Column[] values;
  private final @Nullable Column[] repeated;

  /** Each of {@code values} has one row. */
  PartitionedSource(ColumnSource file, int fileColumns, Column[] values) {
    this.file = file;
    this.fileColumns = fileColumns;
    this.values = values;
    repeated = new Column[values.length];
  }

  @Override
  public int advance() {
    return file.advance();
  }

  @Override
  public Column read(int column, int @Nullable [] positions, int count) {
    if (column < fileColumns) {
      return file.read(column, positions, count);
    }
    Column constant = repeated[column - fileColumns];
    if (constant == null) {
      constant = repeat(values[column - fileColumns]);
      repeated[column - fileColumns] = constant;
    }
    return constant;
  }

  private static Column repeat(Column value) {
    if (value.type == Type.BYTES && !value.isNull(0)) {
      Dictionary dictionary = new Dictionary(value.bytes, new long[] {value.slice(0)});
      return Column.ofIds(dictionary, new long[Batch.MAX_ROWS], null);
    }
    return new ColumnBuffer().gather(value, new int[Batch.MAX_ROWS], Batch.MAX_ROWS);
  }

  @Override
  public void close() {
    file.close();
  }
}
