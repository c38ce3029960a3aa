package dev.bellows.kernel.nested;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of nested values, which are slices of Spark's unsafe formats. A result is valid
 * until the next call, and points into its source's bytes.
 *
 * <pre>
 * struct = [null bits] [a word for each field] [longer values]
 * array  = [count:64] [null bits] [a slot for each element] [longer values]
 * map    = [size of the keys:64] [array of keys] [array of values]
 * </pre>
 */
public final class Unpacker {
  private final Slots slots = new Slots();
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** One of a struct's {@code width} fields; null where the struct is. */
  public Column field(Column structs, int rows, int width, int index, FieldLayout layout) {
    slots.reserve(rows);
    int offset = Slots.bitSetBytes(width) + 8 * index;
    for (int row = 0; row < rows; row++) {
      int base = Slices.start(structs.slice(row));
      boolean absent = structs.isNull(row) || Slots.isSet(structs.bytes, base, index);
      slots.places[row] = absent ? Slots.ABSENT : base + offset;
      slots.bases[row] = base;
    }
    return slots.read(structs.bytes, layout, rows);
  }

  /** How many elements an array has; 0 if it is null. */
  public static int size(Column arrays, int row) {
    return arrays.isNull(row) ? 0 : Memory.readInt(arrays.bytes, Slices.start(arrays.slice(row)));
  }

  public Lists lists(Column arrays, int rows, FieldLayout layout) {
    int[] starts = buffer.positions(rows + 1);
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = Math.addExact(starts[row], size(arrays, row));
    }
    slots.reserve(starts[rows]);
    for (int row = 0; row < rows; row++) {
      int base = Slices.start(arrays.slice(row));
      int count = starts[row + 1] - starts[row];
      for (int i = 0; i < count; i++) {
        locate(starts[row] + i, arrays.bytes, base, count, i, layout);
      }
    }
    return new Lists(slots.read(arrays.bytes, layout, starts[rows]), starts, arrays.nulls, rows);
  }

  /** For each row of {@code owners}, that array's element at an index, or null if that is -1. */
  public Column elements(
      Column arrays, int @Nullable [] owners, int[] indexes, int count, FieldLayout layout) {
    slots.reserve(count);
    for (int i = 0; i < count; i++) {
      int row = owners == null ? i : owners[i];
      if (indexes[i] < 0) {
        slots.places[i] = Slots.ABSENT;
      } else {
        locate(
            i,
            arrays.bytes,
            Slices.start(arrays.slice(row)),
            size(arrays, row),
            indexes[i],
            layout);
      }
    }
    return slots.read(arrays.bytes, layout, count);
  }

  /** The maps' keys, or else their values, as arrays. */
  public Column half(Column maps, int rows, boolean keys) {
    long[] slices = buffer.values(rows);
    for (int row = 0; row < rows; row++) {
      slices[row] = maps.isNull(row) ? 0 : halfOf(maps.bytes, maps.slice(row), keys);
    }
    return Column.ofSlices(maps.bytes, slices, maps.nulls);
  }

  private static long halfOf(byte[] bytes, long map, boolean keys) {
    int start = Slices.start(map) + 8;
    int size = Memory.readInt(bytes, start - 8);
    return keys ? Slices.of(start, size) : Slices.of(start + size, Slices.end(map) - start - size);
  }

  private void locate(
      int target, byte[] bytes, int base, int count, int index, FieldLayout layout) {
    int place = base + 8 + Slots.bitSetBytes(count) + index * layout.elementSize();
    slots.places[target] = Slots.isSet(bytes, base + 8, index) ? Slots.ABSENT : place;
    slots.bases[target] = base;
  }
}
