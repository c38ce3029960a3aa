package dev.bellows.engine.term;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.text.TextFunction;
import java.io.Serializable;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** Makes column functions of those that take one row at a time. They give null for any null. */
public final class Functions {
  /** Runs once in each task. */
  public interface Maker<T> extends Supplier<T>, Serializable {}

  /** Appends a value, or else nothing and returns false, to leave the row. */
  public interface OfRow {
    boolean append(Column[] arguments, int row, ColumnBuilder result);
  }

  private Functions() {}

  public static ColumnFunction ofRows(Type type, Maker<OfRow> maker) {
    return scope -> {
      OfRow function = maker.get();
      ColumnBuilder result = new ColumnBuilder(type);
      return (arguments, rows, leave) -> {
        result.clear();
        for (int row = 0; row < rows; row++) {
          if (anyNull(arguments, row)) {
            result.appendNull();
          } else if (!function.append(arguments, row, result)) {
            result.appendNull();
            leave.accept(row);
          }
          checkSize(result);
        }
        return result.view();
      };
    };
  }

  public static ColumnFunction ofText(Type type, Maker<TextFunction> maker) {
    return ofRows(
        type,
        () -> {
          TextFunction function = maker.get();
          return (arguments, row, result) -> {
            long slice = arguments[0].slice(row);
            return function.append(
                arguments[0].bytes, Slices.start(slice), Slices.end(slice), result);
          };
        });
  }

  /** The function leaves a row by giving {@link Expression#UNFINISHED}. */
  public static ColumnFunction ofWords(Type type, Maker<LongUnaryOperator> maker) {
    return scope -> {
      LongUnaryOperator function = maker.get();
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        long[] words = buffer.values(rows);
        for (int row = 0; row < rows; row++) {
          long word = arguments[0].isNull(row) ? 0 : function.applyAsLong(arguments[0].values[row]);
          words[row] = word == Expression.UNFINISHED ? 0 : word;
          if (word == Expression.UNFINISHED) {
            leave.accept(row);
          }
        }
        return Column.ofNumbers(type, words, arguments[0].nulls);
      };
    };
  }

  /** Whether a value is not null. */
  public static ColumnFunction isPresent() {
    return scope -> {
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        long[] truths = buffer.values(rows);
        for (int row = 0; row < rows; row++) {
          truths[row] = arguments[0].isNull(row) ? 0 : 1;
        }
        return Column.ofNumbers(Type.INT32, truths, null);
      };
    };
  }

  /** Leaves every row. */
  public static ColumnFunction none(Type type) {
    return scope -> {
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        for (int row = 0; row < rows; row++) {
          leave.accept(row);
        }
        return Column.ofNumbers(type, buffer.values(rows), null);
      };
    };
  }

  public static void checkSize(ColumnBuilder result) {
    if (result.usedBytes() - 8L * result.rows() > TooLargeException.MAX_BYTES) {
      throw new TooLargeException();
    }
  }

  private static boolean anyNull(Column[] arguments, int row) {
    for (Column argument : arguments) {
      if (argument.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
