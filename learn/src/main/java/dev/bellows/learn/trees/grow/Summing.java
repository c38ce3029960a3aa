package dev.bellows.learn.trees.grow;

import dev.bellows.kernel.column.Unchecked;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.trees.bins.Layout;
import java.util.Arrays;

/**
 * Builds histograms on the CPU. Some rows are first touched, in a loop so short that many cache
 * misses are in flight. Then eight columns at a time, whose packed sums fit the nearest cache, are
 * added up.
 */
final class Summing {
  private static final int WIDTH = TreeWork.PANEL_COLUMNS;
  private static final int BINS = Layout.DENSE_BINS;
  private static final int GROUP = 8;
  private static final int TOUCHED_ROWS = 1024;

  /** Keeps the touching from being optimised away. */
  long touched;

  private final TreeWork.Rows rows;

  // The rows in hand: where each starts in a panel, and its packed gradient.
  private final int[] places = new int[TreeWork.PACKED_ROWS];
  private final long[] words = new long[TreeWork.PACKED_ROWS];

  /** For each group of a panel's columns, their packed sums. All zero between uses. */
  private final long[][] packed = new long[WIDTH / GROUP][GROUP * BINS];

  Summing(TreeWork.Rows rows) {
    this.rows = rows;
  }

  /** Sets [gradient][hessian] for each bin, over a stretch of the order. */
  void sum(long[] order, int first, int end, Gradients gradients, long[] histogram) {
    Arrays.fill(histogram, 0);
    for (TreeWork.Limb limb : gradients.limbs) {
      boolean plain = gradients.limbs.size() == 1 && !gradients.isSampled;
      for (int next = first; next < end; next += TreeWork.PACKED_ROWS) {
        int count = Math.min(end - next, TreeWork.PACKED_ROWS);
        count = plain ? take(order, next, count) : choose(order, next, count, limb.words());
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

  /** Takes rows in hand, without those that add nothing, such as the ones that were not sampled. */
  private int choose(long[] order, int first, int count, long[] gradients) {
    for (int i = 0; i < count; i++) {
      words[i] = gradients[Parting.rowOf(order[first + i])];
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long word = words[i];
      words[kept] = word;
      places[kept] = Parting.rowOf(order[first + i]) * WIDTH;
      kept += (int) ((word | -word) >>> 63);
    }
    return kept;
  }

  private int columnsOf(int panel) {
    return Math.min(WIDTH, rows.denseColumns() - panel * WIDTH);
  }

  private void sumPanel(int panel, int count) {
    int columns = columnsOf(panel);
    byte[] bins = rows.panels()[panel];
    for (int first = 0; first < count; first += TOUCHED_ROWS) {
      int end = Math.min(first + TOUCHED_ROWS, count);
      touched += touch(bins, first, end);
      for (int column = 0; column < columns; column += GROUP) {
        if (columns - column > GROUP / 2) {
          addEight(bins, column, first, end, packed[column / GROUP]);
        } else {
          addFour(bins, column, first, end, packed[column / GROUP]);
        }
      }
    }
  }

  private int touch(byte[] panel, int first, int end) {
    int any = 0;
    for (int i = first; i < end; i++) {
      any ^= Unchecked.get(panel, TreeWork.PANEL_START, places[i]);
    }
    return any;
  }

  private int take(long[] order, int first, int count) {
    for (int i = 0; i < count; i++) {
      long entry = order[first + i];
      places[i] = Parting.rowOf(entry) * WIDTH;
      words[i] = Parting.packedOf(entry);
    }
    return count;
  }

  private void addEight(byte[] panel, int column, int first, int end, long[] sums) {
    int[] ownPlaces = places;
    long[] ownWords = words;
    for (int i = first; i < end; i++) {
      long place = (long) ownPlaces[i] + column;
      long word = ownWords[i];
      addRow(panel, place, 0, word, sums);
      addRow(panel, place, GROUP / 2, word, sums);
    }
  }

  private void addFour(byte[] panel, int column, int first, int end, long[] sums) {
    int[] ownPlaces = places;
    long[] ownWords = words;
    for (int i = first; i < end; i++) {
      addRow(panel, ownPlaces[i] + column, 0, ownWords[i], sums);
    }
  }

  private static void addRow(byte[] panel, long place, int column, long word, long[] sums) {
    addBin(panel, place, column, word, sums);
    addBin(panel, place, column + 1, word, sums);
    addBin(panel, place, column + 2, word, sums);
    addBin(panel, place, column + 3, word, sums);
  }

  private static void addBin(byte[] panel, long place, int column, long word, long[] sums) {
    Unchecked.add(
        sums, column * BINS, Unchecked.get(panel, TreeWork.PANEL_START + column, place), word);
  }

  private void unpack(int panel, int shift, long[] histogram) {
    for (int i = 0; i < columnsOf(panel); i++) {
      int first = rows.firstBins()[panel * WIDTH + i];
      unpack(
          packed[i / GROUP],
          i % GROUP * BINS,
          rows.firstBins()[panel * WIDTH + i + 1] - first,
          shift,
          histogram,
          2 * first);
    }
    // A panel's spare bytes are zero, and were summed too.
    for (int i = columnsOf(panel); i < WIDTH; i++) {
      packed[i / GROUP][i % GROUP * BINS] = 0;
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
      for (int at = starts[places[i] / WIDTH], end = starts[places[i] / WIDTH + 1];
          at < end;
          at++) {
        long place = 2L * entries[at];
        Unchecked.add(histogram, 0, place, gradient);
        Unchecked.add(histogram, 1, place, hessian);
      }
    }
  }
}
