package dev.bellows.cuda.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edge values, and columns of them. */
final class Columns {
  static final List<Long> LONGS =
      LongStream.of(1, 2, 7, 8, 10, 31, 32, 64, 100, 11_016, 1L << 31, 1L << 32, 1L << 53, 1L << 63)
          .flatMap(value -> LongStream.of(value, value - 1, -value, -value - 1))
          .distinct()
          .boxed()
          .toList();

  static final List<Double> DOUBLES =
      DoubleStream.of(
              0,
              0.1,
              0.5,
              1,
              2.5,
              1e22,
              0x1p31,
              0x1p63,
              1e39,
              1e-45,
              Double.MIN_VALUE,
              Double.MAX_VALUE,
              Double.POSITIVE_INFINITY,
              Double.NaN)
          .flatMap(value -> DoubleStream.of(value, -value))
          .boxed()
          .toList();

  static final List<byte[]> STRINGS =
      Stream.of(
              "",
              "a",
              "b",
              "ab",
              "a\0",
              "é",
              "日本語",
              "😀x",
              "special",
              "abcdefgh",
              "abcdefghi",
              "the special requests, naïve and 日本語, ended with ab")
          .map(text -> text.getBytes(UTF_8))
          .toList();

  private Columns() {}

  static <T> T pick(Random random, List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  /** Values may be longs, doubles, big integers, byte arrays or null. */
  static Column of(Type type, @Nullable Object... values) {
    ColumnBuilder builder = new ColumnBuilder(type);
    for (Object value : values) {
      if (value == null) {
        builder.appendNull();
      } else if (value instanceof byte[] bytes) {
        builder.appendBytes(bytes, 0, bytes.length);
      } else if (value instanceof BigInteger wide) {
        builder.appendWide(wide);
      } else if (value instanceof Double floating) {
        builder.appendWord(Double.doubleToRawLongBits(floating));
      } else {
        builder.appendWord(((Number) value).longValue());
      }
    }
    return builder.view();
  }

  /** One row in eight is null. */
  static Column random(Type type, int rows, Random random, Supplier<Object> values) {
    Object[] drawn = new Object[rows];
    for (int row = 0; row < rows; row++) {
      drawn[row] = random.nextInt(8) == 0 ? null : values.get();
    }
    return of(type, drawn);
  }

  static Dictionary dictionary(List<byte[]> entries) {
    Column flat = of(Type.BYTES, entries.toArray());
    int size = entries.stream().mapToInt(entry -> entry.length).sum();
    return new Dictionary(
        Arrays.copyOf(flat.bytes, size), Arrays.copyOf(flat.values, entries.size()));
  }

  /** The dictionary holds every string so many times. */
  static Column randomIds(int rows, Random random, int copies) {
    Dictionary dictionary =
        dictionary(Collections.nCopies(copies, STRINGS).stream().flatMap(List::stream).toList());
    Column ids = random(Type.INT64, rows, random, () -> random.nextInt(dictionary.size()));
    return Column.ofIds(dictionary, ids.values, ids.nulls);
  }
}
