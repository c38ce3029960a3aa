package dev.bellows.learn.data;

import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * What is known of some rows, beside their features.
 *
 * @param keys hashes of the rows' contents, on which all sampling rests
 * @param weights empty if all are 1
 * @param margins each row's starting scores, row after row; empty if there are none
 * @param groups equal for the neighbouring rows that are ranked together; empty if none are
 */
@SuppressWarnings("ArrayRecordComponent")
public record Targets(
    long[] keys, float[] labels, float[] weights, float[] margins, long[] groups) {
  public static Targets join(List<Targets> parts) {
    return new Targets(
        join(parts, Targets::keys, long[]::new),
        join(parts, Targets::labels, float[]::new),
        join(parts, Targets::weights, float[]::new),
        join(parts, Targets::margins, float[]::new),
        join(parts, Targets::groups, long[]::new));
  }

  public int rows() {
    return labels.length;
  }

  public float weight(int row) {
    return weights.length == 0 ? 1 : weights[row];
  }

  /** Adds up over any division of the rows. */
  public long fingerprint() {
    long sum = 0;
    for (long key : keys) {
      sum += key;
    }
    return sum;
  }

  private static <A> A join(List<Targets> parts, Function<Targets, A> field, IntFunction<A> maker) {
    List<A> arrays = parts.stream().map(field).toList();
    A joined = maker.apply(Math.toIntExact(arrays.stream().mapToLong(Array::getLength).sum()));
    int at = 0;
    for (A array : arrays) {
      System.arraycopy(array, 0, joined, at, Array.getLength(array));
      at += Array.getLength(array);
    }
    return joined;
  }
}
