package dev.bellows.engine.join;

import dev.bellows.engine.sort.TableSorter;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a key's members to those whose band may overlap a probe row's. They are sorted by their
 * starts, and each knows the furthest end up to it.
 */
final class BandIndex {
  /** Fewer members than this are tried as fast as they are searched. */
  private static final int MIN_MEMBERS = 16;

  private final long[] starts;
  private final long[] reaches;

  /** Reorders each key's members. */
  private BandIndex(Batch rows, JoinPlan.Band band, int[] keyStarts, int keyCount, int[] members) {
    starts = new long[members.length];
    reaches = new long[members.length];
    long[] keys = new long[members.length];
    for (int key = 0; key < keyCount; key++) {
      Arrays.fill(keys, keyStarts[key], keyStarts[key + 1], key);
    }
    long[] unsorted =
        IntStream.of(members).mapToLong(row -> band.startOf(rows.columns, row)).toArray();
    Column[] columns = {
      Column.ofNumbers(Type.INT32, keys, null), Column.ofNumbers(Type.INT64, unsorted, null)
    };
    int[] order =
        TableSorter.sort(
            new Batch(columns, members.length),
            List.of(new SortKey(0, false, true), new SortKey(1, false, true)),
            () -> {});
    int[] before = members.clone();
    for (int i = 0; i < members.length; i++) {
      members[i] = before[order[i]];
      starts[i] = unsorted[order[i]];
      reaches[i] =
          Math.max(
              band.endOf(rows.columns, members[i]),
              i > 0 && keys[i] == keys[i - 1] ? reaches[i - 1] : Long.MIN_VALUE);
    }
  }

  /** Null unless some key has members enough. */
  static @Nullable BandIndex of(
      Batch rows, JoinPlan.Band band, int[] keyStarts, int keyCount, int[] members) {
    return IntStream.range(0, keyCount)
            .anyMatch(key -> keyStarts[key + 1] - keyStarts[key] >= MIN_MEMBERS)
        ? new BandIndex(rows, band, keyStarts, keyCount, members)
        : null;
  }

  /** The first of these members that may reach a start. */
  int firstReaching(long start, int from, int to) {
    return start == Long.MIN_VALUE ? from : firstAbove(reaches, start - 1, from, to);
  }

  /** The first of these members that starts after an end. */
  int firstAfter(long end, int from, int to) {
    return firstAbove(starts, end, from, to);
  }

  long retainedBytes() {
    return 16L * starts.length;
  }

  private static int firstAbove(long[] sorted, long limit, int from, int to) {
    int base = from;
    for (int length = to - from; length > 0; length /= 2) {
      base += sorted[base + length / 2] <= limit ? (length + 1) / 2 : 0;
    }
    return base;
  }
}
