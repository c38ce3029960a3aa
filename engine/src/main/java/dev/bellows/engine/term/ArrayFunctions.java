package dev.bellows.engine.term;

import dev.bellows.engine.sort.RowOrder;
import dev.bellows.engine.sort.TableSorter;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntConsumer;

/** Functions that choose among the elements of an array, which is their first argument. */
public final class ArrayFunctions {
  private static final SortKey ASCENDING = new SortKey(0, false, true);

  /** Lists the chosen elements row by row, fills in where each row's start, and counts them. */
  private interface Chooser extends Serializable {
    int choose(Lists lists, Column[] arguments, int[] chosen, int[] starts, IntConsumer leave);
  }

  private ArrayFunctions() {}

  /** Stable. With {@code leavesNulls}, an array that has a null is left. */
  public static ColumnFunction sort(FieldLayout layout, boolean descending, boolean leavesNulls) {
    return choosing(
        layout,
        (lists, arguments, chosen, starts, leave) -> {
          int[] order = sorted(lists, descending, leavesNulls, leave);
          System.arraycopy(order, 0, chosen, 0, order.length);
          System.arraycopy(lists.starts(), 0, starts, 0, lists.rows() + 1);
          return order.length;
        });
  }

  public static ColumnFunction reverse(FieldLayout layout) {
    return choosing(
        layout,
        (lists, arguments, chosen, starts, leave) -> {
          for (int row = 0; row < lists.rows(); row++) {
            starts[row + 1] = lists.starts()[row + 1];
            for (int i = starts[row]; i < starts[row + 1]; i++) {
              chosen[i] = starts[row] + starts[row + 1] - 1 - i;
            }
          }
          return lists.elementCount();
        });
  }

  /** Takes a position from 1, or from the end if it is negative, and a length. */
  public static ColumnFunction slice(FieldLayout layout) {
    return choosing(
        layout,
        (lists, arguments, chosen, starts, leave) -> {
          int count = 0;
          for (int row = 0; row < lists.rows(); row++) {
            long position = arguments[1].values[row];
            long length = arguments[2].values[row];
            int end = lists.starts()[row + 1];
            long from = position < 0 ? end + position : lists.starts()[row] + position - 1;
            if (!lists.isNull(row) && (position == 0 || length < 0 || arguments[2].isNull(row))) {
              leave.accept(row);
            }
            for (long i = from;
                from >= lists.starts()[row] && i < Math.min(end, from + length);
                i++) {
              chosen[count++] = (int) i;
            }
            starts[row + 1] = count;
          }
          return count;
        });
  }

  /**
   * Takes the length of a prefix. Gives each value's first element after that, if the prefix has
   * the value, or else if it lacks it.
   */
  public static ColumnFunction distinct(FieldLayout layout, boolean inPrefix) {
    return choosing(
        layout,
        (lists, arguments, chosen, starts, leave) -> {
          int[] order = sorted(lists, false, false, leave);
          boolean[] kept = new boolean[order.length];
          int count = 0;
          for (int row = 0; row < lists.rows(); row++) {
            int end = lists.starts()[row + 1];
            long prefixEnd = lists.starts()[row] + arguments[1].values[row];
            for (int i = lists.starts()[row]; i < end; i++) {
              boolean repeats =
                  i > lists.starts()[row]
                      && RowOrder.compare(
                              ASCENDING, lists.elements(), order[i - 1], lists.elements(), order[i])
                          == 0;
              kept[order[i]] =
                  order[i] >= prefixEnd
                      && (inPrefix ? repeats && order[i - 1] < prefixEnd : !repeats);
            }
            for (int i = lists.starts()[row]; i < end; i++) {
              chosen[count] = i;
              count += kept[i] ? 1 : 0;
            }
            starts[row + 1] = count;
          }
          return count;
        });
  }

  /** The greatest element, or with a sign of -1 the least. Of equal ones, the first. */
  public static ColumnFunction extreme(FieldLayout layout, int sign) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        Lists lists = NestedFunctions.lists(unpacker, arguments[0], rows, layout);
        Column elements = lists.elements();
        int[] best = buffer.positions(rows);
        for (int row = 0; row < rows; row++) {
          best[row] = -1;
          for (int i = lists.starts()[row]; i < lists.starts()[row + 1]; i++) {
            if (!elements.isNull(i)
                && (best[row] < 0 || sign * elements.compare(i, elements, best[row]) > 0)) {
              best[row] = i;
            }
          }
        }
        return buffer.gatherOrNull(elements, best, rows);
      };
    };
  }

  /** Joins an array's arrays. Null if any of them is. */
  public static ColumnFunction flatten(FieldLayout layout) {
    return scope -> {
      Unpacker outer = new Unpacker();
      Unpacker inner = new Unpacker();
      Packer packer = new Packer(TooLargeException.MAX_BYTES);
      ColumnBuffer buffer = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        Lists arrays = NestedFunctions.lists(outer, arguments[0], rows, FieldLayout.BYTES);
        Lists parts =
            NestedFunctions.lists(inner, arrays.elements(), arrays.elementCount(), layout);
        int[] starts = buffer.positions(rows + 1);
        boolean[] nulls = buffer.nulls(rows);
        for (int row = 0; row < rows; row++) {
          starts[row + 1] = parts.starts()[arrays.starts()[row + 1]];
          nulls[row] = arrays.isNull(row);
          for (int i = arrays.starts()[row]; i < arrays.starts()[row + 1]; i++) {
            nulls[row] |= parts.isNull(i);
          }
        }
        return packer.arrays(new Lists(parts.elements(), starts, nulls, rows), layout);
      };
    };
  }

  private static ColumnFunction choosing(FieldLayout layout, Chooser chooser) {
    return scope -> {
      Unpacker unpacker = new Unpacker();
      Packer packer = new Packer(TooLargeException.MAX_BYTES);
      ColumnBuffer elements = new ColumnBuffer();
      ColumnBuffer shape = new ColumnBuffer();
      return (arguments, rows, leave) -> {
        Lists lists = NestedFunctions.lists(unpacker, arguments[0], rows, layout);
        int[] chosen = elements.positions(lists.elementCount());
        int[] starts = shape.positions(rows + 1);
        int count = chooser.choose(lists, arguments, chosen, starts, leave);
        return packer.arrays(
            new Lists(
                elements.gather(lists.elements(), chosen, count), starts, lists.nulls(), rows),
            layout);
      };
    };
  }

  /** Each row's elements in order. Spark treats NaN and the negative zero in more than one way. */
  private static int[] sorted(
      Lists lists, boolean descending, boolean leavesNulls, IntConsumer leave) {
    Column elements = lists.elements();
    int[] owners = lists.owners(new ColumnBuffer());
    long[] words = new long[lists.elementCount()];
    for (int i = 0; i < words.length; i++) {
      words[i] = owners[i];
      boolean odd =
          elements.type.isFloating()
              && (elements.values[i] == Long.MIN_VALUE
                  || Double.isNaN(Double.longBitsToDouble(elements.values[i])));
      if (odd || (leavesNulls && elements.isNull(i))) {
        leave.accept(owners[i]);
      }
    }
    Column[] keys = {Column.ofNumbers(Type.INT32, words, null), elements};
    return TableSorter.sort(
        new Batch(keys, words.length),
        List.of(ASCENDING, new SortKey(1, descending, !descending)),
        () -> {});
  }
}
