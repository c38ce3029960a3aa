package dev.bellows.kernel.device;

import java.util.List;

/**
 * What a job can do for boosted trees. Each call takes the rows from {@code first} to {@code end}.
 */
public interface TreeWork {
  /** The columns whose bins lie side by side for each row, a byte each. */
  int PANEL_COLUMNS = 32;

  /**
   * Bytes before a panel's first row. A large array starts 16 bytes into a cache line, and a row
   * must not span two.
   */
  int PANEL_START = 16;

  /** Packed gradients of this many rows can be added up without a carry between their halves. */
  int PACKED_ROWS = 30 * 1024;

  /** A tile holds its rows' ranks shifted left so far, which leaves room below and a sign above. */
  int RANK_SHIFT = 31;

  /** The rows whose features lie side by side for scoring. */
  int TILE_ROWS = 8;

  /**
   * Rows whose features have been replaced by bins. All columns' bins are numbered in one sequence.
   *
   * @param panels hold the first {@code denseColumns} columns
   * @param starts where each row's entries start, and the last one's end; empty if all columns are
   *     dense
   * @param entries the bins, ascending, of the other columns that are not at their usual one
   * @param firstBins of each column, and the end of the last
   * @param usualBins of each column, counted from its first
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Rows(
      int count,
      int denseColumns,
      byte[][] panels,
      int[] starts,
      int[] entries,
      int[] firstBins,
      int[] usualBins) {
    public int bins() {
      return firstBins[firstBins.length - 1];
    }

    public long bytes() {
      return (long) PANEL_COLUMNS * count * panels.length
          + 4L * (starts.length + (long) entries.length);
    }
  }

  /**
   * A tree as far as it has grown.
   *
   * @param nodes three numbers each: [column, or -1 at a leaf][left child, or a leaf's
   *     number][place in sides]
   * @param sides for each bin of a node's column, 1 if it goes to the right child, which follows
   *     the left
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Routes(int[] nodes, int[] sides) {}

  /**
   * Each row's [gradient:32][hessian:32], which count as shifted left. The device may keep them
   * until it is told to forget this record.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Limb(long[] words, int shift) {}

  /**
   * Trees for scoring, with their nodes numbered in one sequence. A row goes to {@code
   * children[node]}, or to the node after that if its rank at {@code slots[node]} of its tile is
   * above the threshold. A leaf is its own child.
   *
   * @param setStarts where a node's categories start in {@code sets}. One that has any sends just
   *     those to the right, with the missing values whose rank is the greatest.
   * @param outputs to which score each tree adds
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Trees(
      int[] roots,
      int[] outputs,
      int[] slots,
      int[] thresholds,
      int[] children,
      int[] setStarts,
      int[] sets,
      float[] values,
      int tileWords) {}

  /**
   * Parts the rows by their leaves, and sums those of the leaves that are numbered below {@code
   * leaves}. Gives [gradient][hessian] for each such leaf and bin. A sparse column's usual bin is
   * 0.
   */
  long[] histograms(Rows rows, int first, int end, List<Limb> gradients, Routes routes, int leaves);

  /** The number of each row's leaf. */
  int[] leaves(Rows rows, int first, int end, Routes routes);

  /**
   * Adds the trees' values, in order, to some scores: those of each output, one row after another.
   */
  float[] score(Trees trees, long[] tiles, int rows, float[] scores);
}
