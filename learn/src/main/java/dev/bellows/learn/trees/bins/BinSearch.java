package dev.bellows.learn.trees.bins;

import dev.bellows.kernel.column.Unchecked;
import dev.bellows.learn.data.Features;

/**
 * A dense column's cuts as a complete binary tree, level by level, which four values descend at
 * once.
 */
final class BinSearch {
  private final Cuts cuts;

  /** At each node, the greatest rank that goes left. The root is 1. */
  private final long[] nodes;

  BinSearch(Cuts cuts) {
    this.cuts = cuts;
    int levels = Integer.SIZE - Integer.numberOfLeadingZeros(cuts.valueBins() - 1);
    nodes = new long[1 << levels];
    for (int node = 1; node < nodes.length; node++) {
      int below = levels - (Integer.SIZE - Integer.numberOfLeadingZeros(node));
      int bin = ((2 * node + 1) << below) - nodes.length;
      nodes[node] = bin < cuts.valueBins() ? cuts.lows()[bin] - 1L : Integer.MAX_VALUE;
    }
  }

  /** Of every {@code step}th value. */
  void find(float[] values, int first, int step, byte[] bins, int row, int count) {
    int i = 0;
    for (; i + 4 <= count; i += 4) {
      findFour(values, first + i * step, step, bins, row + i);
    }
    for (; i < count; i++) {
      bins[row + i] = (byte) cuts.binOf(values[first + i * step]);
    }
    for (i = 0; cuts.hasMissing() && i < count; i++) {
      bins[row + i] =
          Float.isNaN(values[first + i * step]) ? (byte) cuts.valueBins() : bins[row + i];
    }
  }

  private void findFour(float[] values, int at, int step, byte[] bins, int row) {
    long[] tree = nodes;
    long firstRank = Features.rank(values[at]);
    long secondRank = Features.rank(values[at + step]);
    long thirdRank = Features.rank(values[at + 2 * step]);
    long fourthRank = Features.rank(values[at + 3 * step]);
    long first = 1;
    long second = 1;
    long third = 1;
    long fourth = 1;
    while (first < tree.length) {
      first = 2 * first + ((Unchecked.get(tree, first) - firstRank) >>> 63);
      second = 2 * second + ((Unchecked.get(tree, second) - secondRank) >>> 63);
      third = 2 * third + ((Unchecked.get(tree, third) - thirdRank) >>> 63);
      fourth = 2 * fourth + ((Unchecked.get(tree, fourth) - fourthRank) >>> 63);
    }
    bins[row] = (byte) (first - tree.length);
    bins[row + 1] = (byte) (second - tree.length);
    bins[row + 2] = (byte) (third - tree.length);
    bins[row + 3] = (byte) (fourth - tree.length);
  }
}
