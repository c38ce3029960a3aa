package dev.bellows.learn.trees.grow;
import dev.bellows.kernel.column.Unchecked;
import java.util.Arrays;
import java.util.List;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.trees.bins.Layout;

/**
 * Builds histograms on the CPU. Rows are first copied together, in a loop that keeps many cache
 * misses in flight. Then eight columns at a time, whose packed sums fit the nearest cache, are added up.
 */
final class Summing {
  private static final int PANEL_WORDS = TreeWork.PANEL_COLUMNS / Long.BYTES;
  private static final int BINS = Layout.DENSE_BINS;
  private static final int COPIED_ROWS = 1024;

  private final TreeWork.Rows rows;
  private final int[] chosen = new int[TreeWork.PACKED_ROWS];
  private final long[] words = new long[TreeWork.PACKED_ROWS];

  /** The first word of each row, then the second of each, and so on. */
  private final long[] copied = new long[PANEL_WORDS * COPIED_ROWS];

  /** For each word of a panel, its columns' packed sums. All zero between uses. */
  private final long[][] packed = new long[PANEL_WORDS][Long.BYTES * BINS];

  Summing(TreeWork.Rows rows) {
    this.rows = rows;
  }

  /** Sets [gradient][hessian] for each bin, over a stretch of the order. */
  void sum(int[] order, int first, int end, List<TreeWork.Limb> limbs, long[] histogram) {
    Arrays.fill(histogram, 0);
    for (TreeWork.Limb limb : limbs) {
      for (int next = first; next < end; next += Math.min(end - next, TreeWork.PACKED_ROWS)) {
        int count = choose(order, next, Math.min(end - next, TreeWork.PACKED_ROWS), limb.words());
        for (int panel = 0; panel < rows.panels().length; panel++) {
          sumPanel(panel, count);
          unpack(panel, limb.shift(), histogram);
        }
        if (rows.starts().length > 0) {
          sumEntries(count, limb.shift(), histogram);
        }
      }
    }
  }

  /** Drops the rows that add nothing, such as those that were not sampled. */
  private int choose(int[] order, int first, int count, long[] gradients) {
    long anyZero = 0;
    for (int i = 0; i < count; i++) {
      long word = Unchecked.get(gradients, order[first + i]);
      words[i] = word;
      anyZero |= ~word & word - 1;
    }
    if (anyZero >= 0) {
      System.arraycopy(order, first, chosen, 0, count);
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      words[kept] = word;
      chosen[kept] = order[first + i];
      kept += (int) ((word | -word) >>> 63);
    }
    return kept;
  }

  private int columnsOf(int panel) {
    return Math.min(TreeWork.PANEL_COLUMNS, rows.denseColumns() - panel * TreeWork.PANEL_COLUMNS);
  }

  private void sumPanel(int panel, int count) {
    int columns = columnsOf(panel);
    for (int first = 0; first < count; first += COPIED_ROWS) {
      int size = Math.min(COPIED_ROWS, count - first);
      copy(rows.panels()[panel], chosen, first, size, copied);
      for (int word = 0; word * Long.BYTES < columns; word++) {
        if (columns - word * Long.BYTES > Integer.BYTES) {
          addEight(copied, word * COPIED_ROWS, words, first, size, packed[word]);
        } else {
          addFour(copied, word * COPIED_ROWS, words, first, size, packed[word]);
        }
      }
    }
  }

  private static void copy(long[] panel, int[] chosen, int first, int count, long[] copied) {
    for (int i = 0; i < count; i++) {
      long at = (long) chosen[first + i] * PANEL_WORDS;
      copied[i] = Unchecked.get(panel, at);
      copied[i + COPIED_ROWS] = Unchecked.get(panel, at + 1);
      copied[i + 2 * COPIED_ROWS] = Unchecked.get(panel, at + 2);
      copied[i + 3 * COPIED_ROWS] = Unchecked.get(panel, at + 3);
    }
  }

  private static void addEight(long[] bins, int start, long[] words, int first, int count, long[] sums) {
    for (int i = 0; i < count; i++) {
      long row = bins[start + i];
      long word = words[first + i];
      addFour(row, 0, word, sums);
      addFour(row >>> Integer.SIZE, Integer.BYTES * BINS, word, sums);
    }
  }

  private static void addFour(long[] bins, int start, long[] words, int first, int count, long[] sums) {
    for (int i = 0; i < count; i++) {
      addFour(bins[start + i], 0, words[first + i], sums);
    }
  }

  private static void addFour(long bins, int base, long word, long[] sums) {
    Unchecked.add(sums, base, bins & 0xFF, word);
    Unchecked.add(sums, base + BINS, bins >>> 8 & 0xFF, word);
    Unchecked.add(sums, base + 2 * BINS, bins >>> 16 & 0xFF, word);
    Unchecked.add(sums, base + 3 * BINS, bins >>> 24 & 0xFF, word);
  }

  private void unpack(int panel, int shift, long[] histogram) {
    for (int i = 0; i < columnsOf(panel); i++) {
      int column = panel * TreeWork.PANEL_COLUMNS + i;
      int first = rows.firstBins()[column];
      unpack(packed[i / Long.BYTES], i % Long.BYTES * BINS, rows.firstBins()[column + 1] - first, shift, histogram, 2 * first);
    }
    // A panel's spare bytes are zero, and were summed too.
    for (int i = columnsOf(panel); i < TreeWork.PANEL_COLUMNS; i++) {
      packed[i / Long.BYTES][i % Long.BYTES * BINS] = 0;
    }
  }

  private static void unpack(long[] sums, int from, int bins, int shift, long[] histogram, int to) {
    for (int bin = 0; bin < bins; bin++) {
      long word = sums[from + bin];
      histogram[to + 2 * bin] += Gradients.gradientOf(word) << shift;
      histogram[to + 2 * bin + 1] += (long) (int) word << shift;
    }
    Arrays.fill(sums, from, from + bins, 0);
  }

  private void sumEntries(int count, int shift, long[] histogram) {
    int[] starts = rows.starts();
    int[] entries = rows.entries();
    for (int i = 0; i < count; i++) {
      long gradient = Gradients.gradientOf(words[i]) << shift;
      long hessian = (long) (int) words[i] << shift;
      for (int at = starts[chosen[i]], end = starts[chosen[i] + 1]; at < end; at++) {
        long place = 2L * entries[at];
        Unchecked.add(histogram, 0, place, gradient);
        Unchecked.add(histogram, 1, place, hessian);
      }
    }
  }
}
