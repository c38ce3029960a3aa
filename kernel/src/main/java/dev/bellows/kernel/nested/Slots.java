package dev.bellows.kernel.nested;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The places of some values inside nested ones. A slot holds a number, or else [offset from its
 * container's start:32][length:32].
 */
final class Slots {
  static final int ABSENT = -1;

  private final ColumnBuffer result = new ColumnBuffer();
  private final ColumnBuffer containers = new ColumnBuffer();

  /** For each value, its slot's place or {@link #ABSENT}. */
  int[] places = {};

  /** For each value, where its container starts. */
  int[] bases = {};

  void reserve(int count) {
    places = result.positions(count);
    bases = containers.positions(count);
  }

  static boolean isSet(byte[] bytes, int bits, int index) {
    return (bytes[bits + (index >>> 3)] >> (index & 7) & 1) != 0;
  }

  static void set(byte[] bytes, int bits, int index) {
    bytes[bits + (index >>> 3)] |= (byte) (1 << (index & 7));
  }

  static int bitSetBytes(int bits) {
    return (bits + 63) >>> 6 << 3;
  }

  static int aligned(int size) {
    return (size + 7) & ~7;
  }

  /** Byte strings are not copied. */
  Column read(byte[] bytes, FieldLayout layout, int count) {
    long[] words = result.values(count);
    boolean[] nulls = result.nulls(count);
    boolean any = false;
    for (int i = 0; i < count; i++) {
      nulls[i] = places[i] == ABSENT;
      any |= nulls[i];
      words[i] = nulls[i] ? 0 : wordAt(bytes, places[i], bases[i], layout);
    }
    return switch (layout) {
      case BYTES -> Column.ofSlices(bytes, words, any ? nulls : null);
      case WIDE_DECIMAL ->
          Column.ofWideDecimals(words, widen(bytes, words, count), any ? nulls : null);
      default -> Column.ofNumbers(layout.type, words, any ? nulls : null);
    };
  }

  static long wordAt(byte[] bytes, int place, int base, FieldLayout layout) {
    return switch (layout) {
      case BOOLEAN, BYTE -> bytes[place];
      case SHORT -> bytes[place + 1] << 8 | (bytes[place] & 0xFF);
      case INT -> Memory.readInt(bytes, place);
      case FLOAT -> Double.doubleToRawLongBits(Float.intBitsToFloat(Memory.readInt(bytes, place)));
      case LONG, DOUBLE -> Memory.readLong(bytes, place);
      case WIDE_DECIMAL, BYTES -> Memory.readLong(bytes, place) + Slices.of(base, 0);
    };
  }

  /** Replaces slices of big-endian numbers with their low words, and gives any high ones. */
  private long @Nullable [] widen(byte[] bytes, long[] words, int count) {
    long[] high = result.high(count);
    boolean needed = false;
    for (int i = 0; i < count; i++) {
      int start = Slices.start(words[i]);
      long low = words[i] == 0 ? 0 : bytes[start] >> 7;
      long upper = low;
      for (int at = start; at < Slices.end(words[i]); at++) {
        upper = upper << 8 | low >>> 56;
        low = low << 8 | (bytes[at] & 0xFF);
      }
      words[i] = low;
      high[i] = upper;
      needed |= upper != low >> 63;
    }
    return needed ? high : null;
  }

  /** The room that a value which is not null takes after the slots. */
  static int extraBytes(Column values, int row) {
    return switch (values.type) {
      case BYTES -> aligned(Slices.length(values.slice(row)));
      case WIDE_DECIMAL -> values.fitsOneWord(row) ? 8 : 16;
      default -> 0;
    };
  }

  /** Writes into zeroed bytes. What does not fit the slot goes to {@code extra}. */
  static void write(
      Column values, int row, FieldLayout layout, byte[] bytes, int place, int base, int extra) {
    long word = values.values[row];
    switch (layout) {
      case BOOLEAN, BYTE -> bytes[place] = (byte) word;
      case SHORT -> {
        bytes[place] = (byte) word;
        bytes[place + 1] = (byte) (word >> 8);
      }
      case INT -> Memory.writeInt(bytes, place, (int) word);
      case FLOAT ->
          Memory.writeInt(
              bytes, place, Float.floatToRawIntBits((float) Double.longBitsToDouble(word)));
      case LONG, DOUBLE -> Memory.writeLong(bytes, place, word);
      case BYTES -> point(bytes, place, base, extra, values.bytes, values.slice(row));
      case WIDE_DECIMAL -> {
        byte[] digits = values.bigInteger(row).toByteArray();
        point(bytes, place, base, extra, digits, digits.length);
      }
    }
  }

  private static void point(
      byte[] bytes, int place, int base, int extra, byte[] source, long slice) {
    System.arraycopy(source, Slices.start(slice), bytes, extra, Slices.length(slice));
    Memory.writeLong(bytes, place, Slices.of(extra - base, Slices.length(slice)));
  }
}
