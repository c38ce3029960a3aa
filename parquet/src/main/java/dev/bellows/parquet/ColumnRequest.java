package dev.bellows.parquet;

import dev.bellows.kernel.column.Type;

/** One column that a caller wants from a file. */
public sealed interface ColumnRequest {
  Type type();

  String name();

  /**
   * A top-level, required or optional, primitive field of the file.
   *
   * @param precision the most digits that a wide decimal may have; unused by other types
   */
  record Stored(Type type, String name, Conversion conversion, int precision)
      implements ColumnRequest {}

  /** A column that the file lacks, and that reads as null. */
  record Missing(Type type, String name) implements ColumnRequest {}
}
