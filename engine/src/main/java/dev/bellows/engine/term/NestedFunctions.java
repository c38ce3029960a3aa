package dev.bellows.engine.term;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Strings;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import dev.bellows.kernel.text.Splitter;
import java.util.List;

/** Functions that take nested values apart, or build them. */
public final class NestedFunctions {
  private NestedFunctions() {}

  public static ColumnFunction field(int width, int index, FieldLayout layout) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      return (arguments, rows, leave) -> unpacker.field(arguments[0], rows, width, index, layout);
    };
  }

  /** A map's keys or values, as an array. */
  public static ColumnFunction half(boolean keys) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      return (arguments, rows, leave) -> unpacker.half(arguments[0], rows, keys);
    };
  }

  public static ColumnFunction size() {
    return Functions.ofRows(
        Type.INT32,
        () ->
            (arguments, row, result) -> {
              result.appendWord(Unpacker.size(arguments[0], row));
              return true;
            });
  }

  /** Takes an array and an index from 0. One that is out of range gives null, or leaves the row. */
  public static ColumnFunction element(FieldLayout layout, boolean leavesOutOfRange) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        int[] indexes = buffer.positions(rows);
        for (int row = 0; row < rows; row++) {
          long index = arguments[1].values[row];
          boolean given = !arguments[0].isNull(row) && !arguments[1].isNull(row);
          indexes[row] =
              given && index >= 0 && index < Unpacker.size(arguments[0], row) ? (int) index : -1;
          if (given && indexes[row] < 0 && leavesOutOfRange) {
            leave.accept(row);
          }
        }
        return unpacker.elements(arguments[0], null, indexes, rows, layout);
      };
    };
  }

  /**
   * Takes an array and a value that can be compared. Gives the first equal element's index, or else
   * -2 if an element is null, and -1 if none is.
   */
  public static ColumnFunction indexOf(FieldLayout layout) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      ColumnBuilder result = new ColumnBuilder(Type.INT32);
      return (arguments, rows, leave) -> {
        Lists lists = lists(unpacker, arguments[0], rows, layout);
        result.clear();
        for (int row = 0; row < rows; row++) {
          if (lists.isNull(row) || arguments[1].isNull(row)) {
            result.appendNull();
          } else {
            result.appendWord(indexOf(lists, row, arguments[1]));
          }
        }
        return result.view();
      };
    };
  }

  private static int indexOf(Lists lists, int row, Column wanted) {
    Column elements = lists.elements();
    int absence = -1;
    for (int i = lists.starts()[row]; i < lists.starts()[row + 1]; i++) {
      if (elements.isNull(i)) {
        absence = -2;
      } else if (elements.type == Type.BYTES
          ? Strings.equal(elements.bytes, elements.values[i], wanted.bytes, wanted.slice(row))
          : elements.compare(i, wanted, row) == 0) {
        return i - lists.starts()[row];
      }
    }
    return absence;
  }

  public static ColumnFunction struct(List<FieldLayout> layouts) {
    return scope -> {
      Packer packer = new Packer(TooLargeException.MAX_BYTES);
      return (arguments, rows, leave) -> packer.structs(arguments, layouts, null, rows);
    };
  }

  /** An array of the arguments. */
  public static ColumnFunction array(FieldLayout layout) {
    return scope -> {
      Packer packer = new Packer(TooLargeException.MAX_BYTES);
      ColumnBuilder elements = new ColumnBuilder(layout.type);
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        int[] starts = buffer.positions(rows + 1);
        elements.clear();
        for (int row = 0; row < rows; row++) {
          for (Column argument : arguments) {
            elements.appendRow(argument, row);
          }
          Functions.checkSize(elements);
          starts[row + 1] = elements.rows();
        }
        return packer.arrays(new Lists(elements.view(), starts, null, rows), layout);
      };
    };
  }

  /** An array of a text's pieces. */
  public static ColumnFunction split(Functions.Maker<Splitter> maker) {
    return scope -> {
      Splitter splitter = maker.get();
      Packer packer = new Packer(TooLargeException.MAX_BYTES);
      ColumnBuilder slices = new ColumnBuilder(Type.INT64);
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        Column texts = arguments[0];
        int[] starts = buffer.positions(rows + 1);
        slices.clear();
        for (int row = 0; row < rows; row++) {
          long text = texts.slice(row);
          if (!texts.isNull(row)
              && !splitter.split(texts.bytes, Slices.start(text), Slices.end(text), slices)) {
            leave.accept(row);
          }
          starts[row + 1] = checkCount(slices.rows());
        }
        Column pieces = Column.ofSlices(texts.bytes, slices.view().values, null);
        return packer.arrays(new Lists(pieces, starts, texts.nulls, rows), FieldLayout.BYTES);
      };
    };
  }

  /** Refuses a batch with so many elements that their words would take too much memory. */
  static Lists lists(Unpacker unpacker, Column arrays, int rows, FieldLayout layout) {
    long count = 0;
    for (int row = 0; row < rows; row++) {
      count += Unpacker.size(arrays, row);
    }
    checkCount(count);
    return unpacker.lists(arrays, rows, layout);
  }

  private static int checkCount(long elements) {
    if (elements > TooLargeException.MAX_BYTES / Long.BYTES) {
      throw new TooLargeException();
    }
    return (int) elements;
  }
}
