package dev.bellows.engine.join;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Which probe rows have matched, over several passes that read the same batches. */
final class MatchHistory {
  private final boolean remembers;
  private final List<BitSet> batches = new ArrayList<>();
  private int current = -1;
  private int rows;

  MatchHistory(boolean remembers) {
    this.remembers = remembers;
  }

  void rewind() {
    current = -1;
  }

  /** Moves to the next batch. */
  void load(boolean[] matched, int rowCount) {
    rows = rowCount;
    Arrays.fill(matched, 0, rows, false);
    if (remembers) {
      if (++current == batches.size()) {
        batches.add(new BitSet());
      }
      batches.get(current).stream().forEach(row -> matched[row] = true);
    }
  }

  void save(boolean[] matched) {
    for (int row = 0; current >= 0 && row < rows; row++) {
      batches.get(current).set(row, matched[row]);
    }
  }
}
