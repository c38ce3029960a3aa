package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.ColumnBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Greenwald and Khanna's summary of a stream of doubles, with the host's batches and thresholds, so
 * that it holds the very samples that the host's would.
 */
final class Digest {
  private static final int BATCH = 50_000;
  private static final int SAMPLES_TO_THIN_AT = 10_000;
  private static final int HEADER_BYTES = 24;
  private static final int SAMPLE_BYTES = 24;
  private static final double[] NO_VALUES = {};
  private static final long[] NO_WORDS = {};

  private final double error;
  private double[] pending = NO_VALUES;
  private int pendingCount;
  private long count;

  // Each sample has the ranks that it stands for, and how much higher its own may be.
  private double[] values = NO_VALUES;
  private long[] gaps = NO_WORDS;
  private long[] slacks = NO_WORDS;

  Digest(double error) {
    this.error = error;
  }

  /** Returns by how many bytes it has grown. */
  long add(double value) {
    long before = retainedBytes();
    if (pendingCount == pending.length) {
      pending = Arrays.copyOf(pending, Math.min(BATCH, 4 + 2 * pendingCount));
    }
    pending[pendingCount++] = value;
    if (pendingCount == BATCH) {
      absorb();
      if (values.length >= SAMPLES_TO_THIN_AT) {
        thin();
      }
    }
    return retainedBytes() - before;
  }

  private long retainedBytes() {
    return 8L * pending.length + (long) SAMPLE_BYTES * values.length;
  }

  /** Big-endian [threshold:32][error:64][count:64][samples:32], then three words for each. */
  void appendTo(ColumnBuilder result) {
    if (pendingCount > 0) {
      absorb();
      thin();
    }
    int size = HEADER_BYTES + SAMPLE_BYTES * values.length;
    int start = result.appendBlank(size);
    ByteBuffer bytes = ByteBuffer.wrap(result.bytes(), start, size);
    bytes.putInt(SAMPLES_TO_THIN_AT).putDouble(error).putLong(count).putInt(values.length);
    for (int i = 0; i < values.length; i++) {
      bytes.putDouble(values[i]).putLong(gaps[i]).putLong(slacks[i]);
    }
  }

  /** Makes each pending value a sample. Only one at either end is sure of its rank. */
  private void absorb() {
    Arrays.sort(pending, 0, pendingCount);
    int total = values.length + pendingCount;
    double[] allValues = new double[total];
    long[] allGaps = new long[total];
    long[] allSlacks = new long[total];
    for (int at = 0, old = 0; at < total; at++) {
      int fresh = at - old;
      if (old < values.length && (fresh == pendingCount || values[old] <= pending[fresh])) {
        allValues[at] = values[old];
        allGaps[at] = gaps[old];
        allSlacks[at] = slacks[old++];
      } else {
        count++;
        allValues[at] = pending[fresh];
        allGaps[at] = 1;
        allSlacks[at] = at == 0 || at == total - 1 ? 0 : (long) (2 * error * (double) count);
      }
    }
    values = allValues;
    gaps = allGaps;
    slacks = allSlacks;
    pendingCount = 0;
  }

  /** From the top down, lets a sample stand for its lower neighbours while the error allows. */
  private void thin() {
    double allowed = 2 * error * (double) count;
    int kept = values.length - 1;
    for (int i = kept - 1; i >= 1; i--) {
      if ((double) (gaps[i] + gaps[kept] + slacks[kept]) < allowed) {
        gaps[kept] += gaps[i];
      } else {
        move(i, --kept);
      }
    }
    if (kept > 0 && values[0] <= values[kept]) {
      move(0, --kept);
    }
    values = Arrays.copyOfRange(values, kept, values.length);
    gaps = Arrays.copyOfRange(gaps, kept, gaps.length);
    slacks = Arrays.copyOfRange(slacks, kept, slacks.length);
  }

  private void move(int from, int to) {
    values[to] = values[from];
    gaps[to] = gaps[from];
    slacks[to] = slacks[from];
  }
}
