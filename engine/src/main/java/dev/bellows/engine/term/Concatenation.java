package dev.bellows.engine.term;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Unpacker;

/** Functions that join byte strings. */
public final class Concatenation {
  private Concatenation() {}

  /** Null if any argument is. */
  public static ColumnFunction ofAll() {
    return Functions.ofRows(
        Type.BYTES,
        () ->
            (arguments, row, result) -> {
              result.appendBlank(0);
              for (Column argument : arguments) {
                extend(argument, row, result);
              }
              return true;
            });
  }

  /** Passes over nulls. */
  public static ColumnFunction separated(byte[] separator) {
    return scope -> {
      ColumnBuilder result = new ColumnBuilder(Type.BYTES);
      return (arguments, rows, leave) -> {
        result.clear();
        for (int row = 0; row < rows; row++) {
          result.appendBlank(0);
          boolean started = false;
          for (Column argument : arguments) {
            started = join(argument, row, started, separator, result);
          }
        }
        return result.view();
      };
    };
  }

  /** Joins the elements of an array that are not null. */
  public static ColumnFunction ofElements(byte[] separator) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      ColumnBuilder result = new ColumnBuilder(Type.BYTES);
      return (arguments, rows, leave) -> {
        Lists lists = NestedFunctions.lists(unpacker, arguments[0], rows, FieldLayout.BYTES);
        result.clear();
        for (int row = 0; row < rows; row++) {
          if (lists.isNull(row)) {
            result.appendNull();
          } else {
            result.appendBlank(0);
          }
          boolean started = false;
          for (int i = lists.starts()[row]; i < lists.starts()[row + 1]; i++) {
            started = join(lists.elements(), i, started, separator, result);
          }
        }
        return result.view();
      };
    };
  }

  /** Returns whether a part has been joined by now. */
  private static boolean join(
      Column parts, int row, boolean started, byte[] separator, ColumnBuilder result) {
    if (parts.isNull(row)) {
      return started;
    }
    result.extend(separator, 0, started ? separator.length : 0);
    extend(parts, row, result);
    Functions.checkSize(result);
    return true;
  }

  private static void extend(Column parts, int row, ColumnBuilder result) {
    long slice = parts.slice(row);
    result.extend(parts.bytes, Slices.start(slice), Slices.length(slice));
  }
}
