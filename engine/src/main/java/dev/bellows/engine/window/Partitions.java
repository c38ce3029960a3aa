package dev.bellows.engine.window;

import dev.bellows.kernel.column.Batch;

/**
 * Whole window partitions, in memory and in order.
 *
 * @param starts the first row of each, and then the number of rows
 * @param newPeers for each row, whether its partition or order keys differ from the last row's
 */
@SuppressWarnings("ArrayRecordComponent")
public record Partitions(Batch table, int[] starts, boolean[] newPeers) {
  /** Work on the rows of one partition. */
  interface Visitor {
    void visit(int start, int end);
  }

  int rows() {
    return table.rows;
  }

  void forEach(Visitor visitor) {
    for (int i = 0; i + 1 < starts.length; i++) {
      visitor.visit(starts[i], starts[i + 1]);
    }
  }

  /** The row after the last of a row's peers. */
  int endOfPeers(int row) {
    int end = row + 1;
    while (end < table.rows && !newPeers[end]) {
      end++;
    }
    return end;
  }
}
