package dev.bellows.parquet;

import dev.bellows.kernel.column.Type;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One column that a caller wants from a file. */
public sealed interface ColumnRequest {
  Type type();

  String name();

  /** The file's columns that it is made of. */
  default List<Stored> leaves() {
    return List.of();
  }

  /**
   * A primitive field of the file. Outside a {@link Nested} one it is top-level, and not repeated.
   *
   * @param precision the most digits that a wide decimal may have; unused by other types
   * @param adjustment a further step for each word, which only the CPU can take
   */
  record Stored(
      Type type,
      List<String> path,
      Conversion conversion,
      int precision,
      @Nullable LongUnaryOperator adjustment)
      implements ColumnRequest {
    public Stored(Type type, String name, Conversion conversion, int precision) {
      this(type, List.of(name), conversion, precision, null);
    }

    @Override
    public String name() {
      return String.join(".", path);
    }

    @Override
    public List<Stored> leaves() {
      return List.of(this);
    }
  }

  /** A column that the file lacks, and that reads as null. */
  record Missing(Type type, String name) implements ColumnRequest {}

  /** Each row's number in its file. */
  record RowIndex(String name) implements ColumnRequest {
    @Override
    public Type type() {
      return Type.INT64;
    }
  }

  /** A struct, array or map. Each of its groups has a stored leaf. */
  record Nested(String name, Shape<ColumnRequest> shape) implements ColumnRequest {
    @Override
    public Type type() {
      return Type.BYTES;
    }

    @Override
    public List<Stored> leaves() {
      return shape.leaves().stream().flatMap(leaf -> leaf.leaves().stream()).toList();
    }
  }
}
