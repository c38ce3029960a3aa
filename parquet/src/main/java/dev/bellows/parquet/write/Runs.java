package dev.bellows.parquet.write;

import dev.bellows.kernel.function.Memory;
import java.util.Arrays;

/** Numbers on their way into Parquet's mix of repeated and bit-packed runs. */
final class Runs {
  private static final int GROUP = 8;

  /** As parquet-java's, a packed run's header is one byte. */
  private static final int MAX_GROUPS = 63;

  int[] numbers = new int[GROUP];
  int count;

  // Equal numbers at the start are only counted, as most columns have no other levels.
  private int leadingNumber;
  private int leadingCount;

  void add(int[] source, int length) {
    reserve(length);
    System.arraycopy(source, 0, numbers, count, length);
    count += length;
  }

  void repeat(int number, int length) {
    if (count == 0 && (leadingCount == 0 || number == leadingNumber)) {
      leadingNumber = number;
      leadingCount += length;
      return;
    }
    reserve(length);
    Arrays.fill(numbers, count, count + length, number);
    count += length;
  }

  private void reserve(int length) {
    if (count + length + GROUP > numbers.length) {
      numbers = Arrays.copyOf(numbers, Math.max(count + length + GROUP, 2 * numbers.length));
    }
  }

  /** Writes them all and forgets them. */
  void drain(int width, Output out) {
    if (leadingCount > 0) {
      writeRepeats(leadingNumber, leadingCount, width, out);
      leadingCount = 0;
    }
    Arrays.fill(numbers, count, count + GROUP, 0);
    for (int from = 0; from < count; ) {
      int end = endOfRepeats(from);
      if (end - from >= GROUP) {
        writeRepeats(numbers[from], end - from, width, out);
      } else {
        end = from + GROUP;
        while (end < count && end - from < GROUP * MAX_GROUPS && !startsRepeats(end)) {
          end += GROUP;
        }
        out.putVariable(((end - from) / GROUP * 2) | 1);
        pack(from, end, width, out);
      }
      from = end;
    }
    count = 0;
  }

  /** Writes them with no runs, filling up the last byte. */
  void drainBits(Output out) {
    Arrays.fill(numbers, count, count + GROUP, 0);
    pack(0, (count + GROUP - 1) & -GROUP, 1, out);
    count = 0;
  }

  private static void writeRepeats(int number, int length, int width, Output out) {
    out.putVariable(length << 1);
    out.put(number, (width + 7) / 8);
  }

  private int endOfRepeats(int from) {
    int end = from + 1;
    while (end < count && numbers[end] == numbers[from]) {
      end++;
    }
    return end;
  }

  private boolean startsRepeats(int from) {
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= numbers[from + i] ^ numbers[from];
    }
    return differences == 0 && from + GROUP <= count;
  }

  private void pack(int from, int to, int width, Output out) {
    out.reserve((long) (to - from) / GROUP * width);
    byte[] bytes = out.bytes;
    int at = out.size;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (long) numbers[i] << bits;
      bits += width;
      Memory.writeLong(bytes, at, pending);
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
    out.size = at;
  }
}
