package dev.bellows.kernel.nested;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Memory;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the values that {@link Unpacker} reads, byte for byte as Spark does, so that equal values
 * are equal keys. A result is valid until the next call.
 */
public final class Packer {
  /** In a struct, a wide decimal always has this much room, even if it is null. */
  private static final int WIDE_ROOM = 16;

  private final ColumnBuffer buffer = new ColumnBuffer();
  private final long maxBytes;
  private byte[] bytes = {};

  /** A result of over {@code maxBytes} is refused with {@link TooLargeException}. */
  public Packer(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public Column structs(
      Column[] fields, List<FieldLayout> layouts, boolean @Nullable [] nulls, int rows) {
    int bits = Slots.bitSetBytes(fields.length);
    long[] slices = buffer.values(rows);
    Arrays.fill(slices, 0, rows, bits + 8L * fields.length);
    for (Column field : fields) {
      if (field.type == Type.BYTES || field.type == Type.WIDE_DECIMAL) {
        for (int row = 0; row < rows; row++) {
          slices[row] += roomInStruct(field, row);
        }
      }
    }
    allocate(slices, nulls, rows);
    int[] extras = buffer.positions(rows);
    for (int row = 0; row < rows; row++) {
      extras[row] = Slices.start(slices[row]) + bits + 8 * fields.length;
    }
    for (int i = 0; i < fields.length; i++) {
      writeField(fields[i], layouts.get(i), i, bits + 8 * i, slices, extras, rows);
    }
    return Column.ofSlices(bytes, slices, nulls);
  }

  private static int roomInStruct(Column field, int row) {
    return field.type == Type.WIDE_DECIMAL
        ? WIDE_ROOM
        : field.isNull(row) ? 0 : Slots.extraBytes(field, row);
  }

  private void writeField(
      Column field,
      FieldLayout layout,
      int index,
      int offset,
      long[] slices,
      int[] extras,
      int rows) {
    for (int row = 0; row < rows; row++) {
      if (slices[row] == 0) {
        continue;
      }
      int base = Slices.start(slices[row]);
      if (!field.isNull(row)) {
        Slots.write(field, row, layout, bytes, base + offset, base, extras[row]);
      } else {
        Slots.set(bytes, base, index);
        if (layout == FieldLayout.WIDE_DECIMAL) {
          Memory.writeLong(bytes, base + offset, Slices.of(extras[row] - base, 0));
        }
      }
      extras[row] += roomInStruct(field, row);
    }
  }

  public Column arrays(Lists lists, FieldLayout layout) {
    long[] slices = buffer.values(lists.rows());
    for (int row = 0; row < lists.rows(); row++) {
      slices[row] = sizeOf(lists, row, layout);
    }
    allocate(slices, lists.nulls(), lists.rows());
    for (int row = 0; row < lists.rows(); row++) {
      if (!lists.isNull(row)) {
        writeArray(lists, row, layout, Slices.start(slices[row]));
      }
    }
    return Column.ofSlices(bytes, slices, lists.nulls());
  }

  /** The keys and values have one shape. */
  public Column maps(Lists keys, FieldLayout keyLayout, Lists values, FieldLayout valueLayout) {
    long[] slices = buffer.values(keys.rows());
    for (int row = 0; row < keys.rows(); row++) {
      slices[row] = 8 + sizeOf(keys, row, keyLayout) + sizeOf(values, row, valueLayout);
    }
    allocate(slices, keys.nulls(), keys.rows());
    for (int row = 0; row < keys.rows(); row++) {
      if (!keys.isNull(row)) {
        int start = Slices.start(slices[row]) + 8;
        int middle = writeArray(keys, row, keyLayout, start);
        Memory.writeLong(bytes, start - 8, middle - start);
        writeArray(values, row, valueLayout, middle);
      }
    }
    return Column.ofSlices(bytes, slices, keys.nulls());
  }

  private static long sizeOf(Lists lists, int row, FieldLayout layout) {
    Column elements = lists.elements();
    int end = lists.starts()[row + 1];
    long size = fixedBytes(end - lists.starts()[row], layout);
    if (layout == FieldLayout.BYTES || layout == FieldLayout.WIDE_DECIMAL) {
      for (int i = lists.starts()[row]; i < end; i++) {
        size += elements.isNull(i) ? 0 : Slots.extraBytes(elements, i);
      }
    }
    return size;
  }

  private static long fixedBytes(int count, FieldLayout layout) {
    return 8L + Slots.bitSetBytes(count) + (((long) count * layout.elementSize() + 7) & ~7L);
  }

  /** Returns where it ends. */
  private int writeArray(Lists lists, int row, FieldLayout layout, int base) {
    Column elements = lists.elements();
    int first = lists.starts()[row];
    int count = lists.starts()[row + 1] - first;
    Memory.writeLong(bytes, base, count);
    int place = base + 8 + Slots.bitSetBytes(count);
    int extra = base + (int) fixedBytes(count, layout);
    for (int i = 0; i < count; i++, place += layout.elementSize()) {
      if (elements.isNull(first + i)) {
        Slots.set(bytes, base + 8, i);
      } else {
        Slots.write(elements, first + i, layout, bytes, place, base, extra);
        extra += Slots.extraBytes(elements, first + i);
      }
    }
    return extra;
  }

  /** Turns each row's size into a slice of zeroed bytes. */
  private void allocate(long[] sizes, boolean @Nullable [] nulls, int rows) {
    long total = 0;
    for (int row = 0; row < rows; row++) {
      long size = nulls != null && nulls[row] ? 0 : sizes[row];
      sizes[row] = size == 0 ? 0 : Slices.of((int) total, (int) size);
      total += size;
    }
    if (total > Math.min(maxBytes, Integer.MAX_VALUE - 16)) {
      throw new TooLargeException();
    }
    if (total > bytes.length) {
      bytes = new byte[(int) Math.min(Integer.MAX_VALUE - 16, total + total / 4)];
    } else {
      Arrays.fill(bytes, 0, (int) total, (byte) 0);
    }
  }
}
