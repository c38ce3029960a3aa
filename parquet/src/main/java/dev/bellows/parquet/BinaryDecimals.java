package dev.bellows.parquet;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import java.math.BigInteger;
import org.apache.parquet.io.ParquetDecodingException;

/** Unscaled decimals stored as big-endian two's complement byte strings. */
final class BinaryDecimals {
  private final long limitHigh;
  private final long limitLow;

  /** For values of up to {@code precision} digits, which is over 18. */
  BinaryDecimals(int precision) {
    BigInteger limit = BigInteger.TEN.pow(precision);
    limitHigh = limit.shiftRight(Long.SIZE).longValue();
    limitLow = limit.longValue();
  }

  /** Replaces each slice with its value. */
  static void toOneWord(long[] words, int from, int to, byte[] bytes) {
    for (int i = from; i < to; i++) {
      words[i] = readWord(bytes, Slices.start(words[i]), Slices.length(words[i]));
    }
  }

  /** Replaces each slice with its value's lower word, and sets the upper word. */
  void toTwoWords(long[] low, long[] high, int from, int to, byte[] bytes) {
    for (int i = from; i < to; i++) {
      int start = Slices.start(low[i]);
      int length = Slices.length(low[i]);
      int highLength = length - Long.BYTES;
      if (highLength <= 0) {
        low[i] = readWord(bytes, start, length);
        high[i] = low[i] >> 63;
      } else {
        low[i] = readWord(bytes, start + highLength, Long.BYTES);
        high[i] = readWord(bytes, start, highLength);
        checkPrecision(high[i], low[i]);
      }
    }
  }

  private void checkPrecision(long high, long low) {
    long magnitudeLow = high < 0 ? -low : low;
    long magnitudeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
    int order = Long.compareUnsigned(magnitudeHigh, limitHigh);
    if (order > 0 || (order == 0 && Long.compareUnsigned(magnitudeLow, limitLow) >= 0)) {
      throw tooLarge();
    }
  }

  private static long readWord(byte[] bytes, int start, int length) {
    if (length == 0) {
      throw new ParquetDecodingException("A decimal has no bytes");
    }
    int excess = Math.max(0, length - Long.BYTES);
    long bigEndian = Long.reverseBytes(Memory.readLong(bytes, start + excess));
    long value = bigEndian >> (Long.SIZE - Byte.SIZE * (length - excess));
    for (int i = 0; i < excess; i++) {
      if (bytes[start + i] != value >> 63) {
        throw tooLarge();
      }
    }
    return value;
  }

  private static ParquetDecodingException tooLarge() {
    return new ParquetDecodingException("A decimal has more digits than its type allows");
  }
}
