package dev.bellows.parquet;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Dates;
import dev.bellows.kernel.function.Memory;

/** What turns a stored value, as its decoder gives it, into a column's word. */
public enum Conversion {
  NONE,
  TO_BYTE,
  TO_SHORT,
  TO_INT,
  FROM_UNSIGNED_INT,
  FROM_FLOAT,
  MILLIS_TO_MICROS,
  INT96_TO_MICROS,
  /** From a big-endian byte string, to one word or two as the column's type says. */
  FROM_BINARY_DECIMAL;

  /** Converts in place to one word a value. Slices point into {@code bytes}. */
  void apply(long[] words, int from, int to, byte[] bytes) {
    switch (this) {
      case NONE -> {}
      case TO_BYTE -> narrow(words, from, to, Byte.SIZE);
      case TO_SHORT -> narrow(words, from, to, Short.SIZE);
      case TO_INT -> narrow(words, from, to, Integer.SIZE);
      case FROM_UNSIGNED_INT -> zeroExtend(words, from, to);
      case FROM_FLOAT -> widenFloats(words, from, to);
      case MILLIS_TO_MICROS -> scaleMillis(words, from, to);
      case INT96_TO_MICROS -> joinDaysAndNanos(words, from, to, bytes);
      case FROM_BINARY_DECIMAL -> BinaryDecimals.toOneWord(words, from, to, bytes);
    }
  }

  private static void narrow(long[] words, int from, int to, int bits) {
    int unused = Long.SIZE - bits;
    for (int i = from; i < to; i++) {
      words[i] = words[i] << unused >> unused;
    }
  }

  private static void zeroExtend(long[] words, int from, int to) {
    for (int i = from; i < to; i++) {
      words[i] &= 0xFFFF_FFFFL;
    }
  }

  private static void widenFloats(long[] words, int from, int to) {
    for (int i = from; i < to; i++) {
      words[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) words[i]));
    }
  }

  private static void scaleMillis(long[] words, int from, int to) {
    for (int i = from; i < to; i++) {
      words[i] = Math.multiplyExact(words[i], 1000L);
    }
  }

  /** An INT96 is [nanosecond of the day:64][Julian day:32]. */
  private static void joinDaysAndNanos(long[] words, int from, int to, byte[] bytes) {
    for (int i = from; i < to; i++) {
      int start = Slices.start(words[i]);
      int julianDay = Memory.readInt(bytes, start + Long.BYTES);
      words[i] = Dates.int96ToMicros(Memory.readLong(bytes, start), julianDay);
    }
  }
}
