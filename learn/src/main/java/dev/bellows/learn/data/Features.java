package dev.bellows.learn.data;

import java.util.Arrays;

/**
 * The features of some rows. NaN is missing; no value is infinite or -0.0.
 *
 * @param values if dense, row after row; if sparse, the values that are listed
 * @param starts where each row's listed values start, and the last one's end; empty if dense
 * @param indexes the feature of each listed value, ascending within a row
 * @param absent what a feature that is not listed holds: 0 or NaN
 */
@SuppressWarnings("ArrayRecordComponent")
public record Features(
    int rows, int width, float[] values, int[] starts, int[] indexes, float absent) {
  /** Takes one feature of consecutive rows: {@code values[at]}, then every {@code width}th on. */
  public interface Runs {
    void accept(int feature, int firstRow, int count, int at);
  }

  public static Features dense(int rows, int width, float[] values, float absent) {
    return new Features(rows, width, values, new int[0], new int[0], absent);
  }

  /** A value as features hold it. */
  public static float clean(float value, float missing) {
    if (Math.abs(value) <= Float.MAX_VALUE) {
      return value == missing ? Float.NaN : value + 0f;
    }
    return Float.isNaN(value) || value == missing
        ? Float.NaN
        : Math.copySign(Float.MAX_VALUE, value);
  }

  /** An integer that orders as the float does. */
  public static int rank(float value) {
    int bits = Float.floatToRawIntBits(value);
    return bits ^ (bits >> 31 >>> 1);
  }

  public static float ofRank(int rank) {
    return Float.intBitsToFloat(rank ^ (rank >> 31 >>> 1));
  }

  public boolean isDense() {
    return starts.length == 0;
  }

  /** Visits the listed values of some rows. Within a row, features ascend. */
  public void forEachRun(int firstRow, int endRow, Runs runs) {
    if (isDense()) {
      for (int feature = 0; feature < width; feature++) {
        runs.accept(feature, firstRow, endRow - firstRow, firstRow * width + feature);
      }
      return;
    }
    for (int row = firstRow; row < endRow; row++) {
      for (int at = starts[row]; at < starts[row + 1]; at++) {
        runs.accept(indexes[at], row, 1, at);
      }
    }
  }

  public float get(int row, int feature) {
    if (isDense()) {
      return values[row * width + feature];
    }
    int at = Arrays.binarySearch(indexes, starts[row], starts[row + 1], feature);
    return at < 0 ? absent : values[at];
  }

  /** The same for a row's dense and sparse forms. */
  public long hash(int row) {
    int absentBits = Float.floatToRawIntBits(absent);
    int start = isDense() ? row * width : starts[row];
    int end = isDense() ? start + width : starts[row + 1];
    long hash = 0;
    for (int at = start; at < end; at++) {
      long bits = Float.floatToRawIntBits(values[at]) ^ absentBits;
      long spread = bits * (((isDense() ? at - start : indexes[at]) + 1L) * Draws.GOLDEN | 1);
      hash += spread ^ spread >>> 29;
    }
    return hash;
  }
}
