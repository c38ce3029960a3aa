package dev.bellows.engine.join;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import org.jspecify.annotations.Nullable;

/** Inner and outer joins. */
final class PairProber extends Prober implements Operator {
  private final int[] spare = new int[Batch.MAX_ROWS];
  private final JoinPlan.@Nullable Band band;
  private Column[] probeColumns = {};
  private int probeRows;

  // The next pair is this probe row with this member of its key.
  private int row;
  private int member;

  PairProber(JoinPlan plan, JoinTable table, boolean buildLeft, boolean lastPass, TaskScope scope) {
    super(plan, table, buildLeft, lastPass, scope);
    band = plan.side(!buildLeft).band();
  }

  @Override
  protected Operator match(Batch probe) {
    probeRows = probe.rows;
    probeColumns = probe.columns;
    row = 0;
    member = 0;
    return this;
  }

  @Override
  public @Nullable Batch next() {
    while (row < probeRows) {
      int from = row;
      if (table.unique) {
        pairUnique();
      } else {
        pairRepeated();
      }
      Failure error = filterAndMark();
      if (error != null) {
        row = error.row();
        probeRows = row;
      }
      if (keepProbe != JoinKind.Keep.NONE) {
        addUnmatched(from, row);
      }
      if (pairs.count > 0) {
        return pairs.toBatch(table.unique && pairs.count == probeRows, probeMatched);
      }
    }
    return null;
  }

  private void pairUnique() {
    int count = 0;
    for (int i = 0; i < probeRows; i++) {
      pairs.probeRows[count] = i;
      pairs.buildRows[count] = ids[i];
      count += ~ids[i] >>> 31;
    }
    pairs.count = count;
    row = probeRows;
  }

  /** A row with no partner takes up room too, in case it has to come out alone. */
  private void pairRepeated() {
    int room = Batch.MAX_ROWS;
    pairs.count = 0;
    for (; row < probeRows && room > 0; row++) {
      int first = ids[row] == KeyTable.ABSENT ? 0 : table.starts[ids[row]];
      int end = ids[row] == KeyTable.ABSENT ? 0 : table.starts[ids[row] + 1];
      if (band != null && table.bands != null) {
        end = table.bands.firstAfter(band.endOf(probeColumns, row), first, end);
        first = table.bands.firstReaching(band.startOf(probeColumns, row), first, end);
      }
      int from = first + member;
      int to = from + Math.min(end - from, room);
      for (int i = from; i < to; i++) {
        pairs.add(row, table.members[i]);
      }
      room -= Math.max(1, to - from);
      member = to == end ? 0 : to - first;
      if (member > 0) {
        return;
      }
    }
  }

  /** Pairs finished rows that found no partner with the row of nulls, keeping the probe's order. */
  private void addUnmatched(int from, int to) {
    int unmatched = 0;
    for (int i = from; i < to; i++) {
      spare[unmatched] = i;
      unmatched += probeMatched[i] ? 0 : 1;
    }
    int source = pairs.count - 1;
    pairs.count += unmatched;
    for (int target = pairs.count - 1; unmatched > 0; target--) {
      if (source >= 0 && pairs.probeRows[source] > spare[unmatched - 1]) {
        pairs.probeRows[target] = pairs.probeRows[source];
        pairs.buildRows[target] = pairs.buildRows[source--];
      } else {
        pairs.probeRows[target] = spare[--unmatched];
        pairs.buildRows[target] = table.rows.rows;
      }
    }
  }
}
