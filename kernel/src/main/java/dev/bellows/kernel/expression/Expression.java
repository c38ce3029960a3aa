package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.List;

/** What a kernel computes for each row. Booleans are INT32 values of 0 and 1. */
public sealed interface Expression extends Serializable {
  /** Marks a row that a kernel could not finish, and that the host must evaluate again. */
  long UNFINISHED = Long.MIN_VALUE;

  Type type();

  default List<Expression> children() {
    return List.of();
  }

  /** A column of the batch. */
  record Input(int ordinal, Type type) implements Expression {}

  /** A number's word. Kernels take it as an argument, so its value is no part of their shape. */
  record Constant(long word, Type type) implements Expression {}

  /** A byte string, passed like a {@link Constant}. */
  @SuppressWarnings("ArrayRecordComponent")
  record Text(byte[] bytes) implements Expression {
    @Override
    public Type type() {
      return Type.BYTES;
    }
  }

  record Null(Type type) implements Expression {}

  /** Null if any argument is. */
  record Call(RowFunction function, Type type, List<Expression> children) implements Expression {}

  /** The operators that look at nulls, or that do not always evaluate all their operands. */
  record Special(Form form, Type type, List<Expression> children) implements Expression {}

  /** SQL's meaning of each. IF takes a condition and two values; COALESCE takes two values. */
  enum Form {
    AND,
    OR,
    IS_NULL,
    IF,
    COALESCE
  }
}
