package dev.bellows.kernel.decimal;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import java.util.stream.LongStream;

/**
 * A signed number of up to 256 bits, for the steps of a decimal operation. It is changed in place.
 */
public final class Wide {
  private static final int WORDS = 4;
  private static final int MAX_POWER = 18;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MAX_POWER + 1L).toArray();
  private static final long HALF = 0xFFFF_FFFFL;

  /** The magnitude, from its lowest word. */
  private final long[] words = new long[WORDS];

  private final long[] spare = new long[WORDS];
  private boolean negative;
  private boolean overflowed;

  /** Whether adding these two words, and maybe 1, carried into the next. */
  public static long carryOf(long left, long right, long sum) {
    return ((left & right) | ((left | right) & ~sum)) >>> 63;
  }

  /** Ten to at most 38. */
  public static Wide powerOfTen(int digits) {
    Wide power = new Wide();
    power.words[0] = 1;
    return power.shift(digits);
  }

  public Wide load(Column column, int row) {
    long low = column.values[row];
    long high = column.highWord(row);
    negative = high < 0;
    overflowed = false;
    words[0] = negative ? -low : low;
    words[1] = negative ? ~high + (low == 0 ? 1 : 0) : high;
    words[2] = 0;
    words[3] = 0;
    return this;
  }

  /** Appends it, unless a step went wrong or its magnitude has reached the bound. */
  public boolean appendBelow(Wide bound, ColumnBuilder result) {
    if (overflowed || compareMagnitudes(bound) >= 0) {
      return false;
    }
    result.appendWide(
        negative ? ~words[1] + (words[0] == 0 ? 1 : 0) : words[1], negative ? -words[0] : words[0]);
    return true;
  }

  public Wide negate() {
    negative = !negative;
    return this;
  }

  public Wide add(Wide other) {
    overflowed |= other.overflowed;
    boolean subtracts = negative != other.negative;
    boolean swaps = subtracts && compareMagnitudes(other) < 0;
    long carry = subtracts ? 1 : 0;
    for (int i = 0; i < WORDS; i++) {
      long left = swaps ? other.words[i] : words[i];
      long right = swaps ? words[i] : other.words[i];
      right = subtracts ? ~right : right;
      words[i] = left + right + carry;
      carry = carryOf(left, right, words[i]);
    }
    overflowed |= !subtracts && carry != 0;
    negative ^= swaps;
    return this;
  }

  /** Both have just been loaded. */
  public Wide multiply(Wide other) {
    negative ^= other.negative;
    if (other.words[1] == 0) {
      multiply(words, other.words[0]);
      return this;
    }
    System.arraycopy(words, 0, spare, 1, WORDS - 1);
    spare[0] = 0;
    multiply(spare, other.words[1]);
    multiply(words, other.words[0]);
    long carry = 0;
    for (int i = 0; i < WORDS; i++) {
      long sum = words[i] + spare[i] + carry;
      carry = carryOf(words[i], spare[i], sum);
      words[i] = sum;
    }
    return this;
  }

  /** Rounds half away from zero. Only a divisor of one word is taken. */
  public Wide divide(Wide divisor) {
    long word = divisor.words[0];
    negative ^= divisor.negative;
    overflowed |=
        divisor.overflowed
            || word <= 0
            || (divisor.words[1] | divisor.words[2] | divisor.words[3]) != 0;
    if (!overflowed) {
      divideRounding(word);
    }
    return this;
  }

  /** Multiplies by a power of ten, or if that is negative divides, rounding half away from zero. */
  public Wide shift(int digits) {
    for (int left = digits; left > 0; left -= MAX_POWER) {
      multiply(words, POWERS[Math.min(left, MAX_POWER)]);
    }
    for (int left = -digits; left > 0; left -= MAX_POWER) {
      if (left > MAX_POWER) {
        divideDown(POWERS[MAX_POWER]);
      } else {
        divideRounding(POWERS[left]);
      }
    }
    return this;
  }

  private int compareMagnitudes(Wide other) {
    int word = WORDS - 1;
    while (word > 0 && words[word] == other.words[word]) {
      word--;
    }
    return Long.compareUnsigned(words[word], other.words[word]);
  }

  private void multiply(long[] number, long factor) {
    long carry = 0;
    for (int i = 0; i < WORDS; i++) {
      long word = number[i];
      long low = word * factor;
      long high = Math.multiplyHigh(word, factor) + (word >> 63 & factor) + (factor >> 63 & word);
      number[i] = low + carry;
      carry = high + carryOf(low, carry, number[i]);
    }
    overflowed |= carry != 0;
  }

  private void divideRounding(long divisor) {
    long rest = divideDown(divisor);
    for (int i = 0; rest >= divisor - rest && i < WORDS; i++) {
      if (++words[i] != 0) {
        break;
      }
    }
  }

  /** Returns the remainder. */
  private long divideDown(long divisor) {
    long rest = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
      long word = words[i];
      if (rest == 0 && word >= 0) {
        words[i] = word < divisor ? 0 : word / divisor;
        rest = word - words[i] * divisor;
      } else {
        long upper = quotientDigit(rest, word >>> 32, divisor);
        rest = (rest << 32 | word >>> 32) - upper * divisor;
        long lower = quotientDigit(rest, word & HALF, divisor);
        rest = (rest << 32 | (word & HALF)) - lower * divisor;
        words[i] = upper << 32 | lower;
      }
    }
    return rest;
  }

  /** The 32-bit quotient of [rest][digit:32]. An estimate in doubles is at most one out. */
  private static long quotientDigit(long rest, long digit, long divisor) {
    long estimate = Math.max(0, (long) ((rest * 0x1p32 + digit) / divisor - 0.5));
    long left = (rest << 32 | digit) - estimate * divisor;
    return Long.compareUnsigned(left, divisor) >= 0 ? estimate + 1 : estimate;
  }
}
