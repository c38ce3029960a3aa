package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Extremes;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import dev.bellows.parquet.encoding.ValueDecoders;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Writes values that are not null as a column's physical type has them. Booleans are not its job.
 */
record PlainEncoder(PrimitiveType type) {
  private static final long MICROS_IN_DAY = 86_400_000_000L;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  long size(Column values, int count) {
    long size = (long) count * ValueDecoders.widthOf(type);
    if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
      for (int i = 0; i < count; i++) {
        size += Integer.BYTES + Slices.length(values.slice(i));
      }
    }
    return size;
  }

  void write(Column values, int from, int to, Output out) {
    long[] words = values.values;
    switch (type.getPrimitiveTypeName()) {
      case INT32, INT64, DOUBLE -> writeWords(words, from, to, ValueDecoders.widthOf(type), out);
      default -> {
        for (int i = from; i < to; i++) {
          writeOne(values, i, out);
        }
      }
    }
  }

  private static void writeWords(long[] words, int from, int to, int width, Output out) {
    out.reserve((long) width * (to - from));
    byte[] bytes = out.bytes;
    for (int i = from, at = out.size; i < to; i++, at += width) {
      Memory.writeLong(bytes, at, words[i]);
    }
    out.size += width * (to - from);
  }

  private void writeOne(Column values, int row, Output out) {
    long word = values.values[row];
    switch (type.getPrimitiveTypeName()) {
      case FLOAT ->
          out.put(Float.floatToIntBits((float) Double.longBitsToDouble(word)), Float.BYTES);
      case INT96 -> {
        // As Spark's, the sum wraps, and the division rounds towards zero.
        long julian = word + JULIAN_DAY_OF_EPOCH * MICROS_IN_DAY;
        out.put(julian % MICROS_IN_DAY * 1000, Long.BYTES);
        out.put(julian / MICROS_IN_DAY, Integer.BYTES);
      }
      case FIXED_LEN_BYTE_ARRAY -> {
        int upper = type.getTypeLength() - Long.BYTES;
        out.put(Long.reverseBytes(values.highWord(row) << (Long.SIZE - Byte.SIZE * upper)), upper);
        out.put(Long.reverseBytes(word), Long.BYTES);
      }
      default -> {
        long slice = values.slice(row);
        out.put(Slices.length(slice), Integer.BYTES);
        out.put(values.bytes, Slices.start(slice), Slices.length(slice));
      }
    }
  }

  /** Widens the statistics to take in these values. */
  void cover(Column values, int count, Statistics<?> statistics) {
    if (count > 0) {
      Extremes extremes = Extremes.of(values, count);
      include(values, extremes.least(), statistics);
      include(values, extremes.greatest(), statistics);
    }
  }

  private void include(Column values, int row, Statistics<?> statistics) {
    long word = values.values[row];
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> statistics.updateStats(word != 0);
      case INT32 -> statistics.updateStats((int) word);
      case INT64 -> statistics.updateStats(word);
      case FLOAT, DOUBLE -> includeReal(Double.longBitsToDouble(word), statistics);
      default -> {
        Output encoded = new Output();
        writeOne(values, row, encoded);
        int start = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
        statistics.updateStats(
            Binary.fromConstantByteArray(encoded.bytes, start, encoded.size - start));
      }
    }
  }

  /** Either zero stands for both, which Parquet tells apart. */
  private void includeReal(double value, Statistics<?> statistics) {
    for (double one : new double[] {value, value == 0 ? -value : value}) {
      if (type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT) {
        statistics.updateStats((float) one);
      } else {
        statistics.updateStats(one);
      }
    }
  }
}
