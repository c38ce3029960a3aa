package dev.bellows.engine.join;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;

/**
 * Semi, anti and existence joins. They ask only whether a left row has a partner, so a row is tried
 * no further once it has one, and a hot key does not cost the product of its two sides.
 */
final class MatchProber extends Prober {
  private final boolean buildLeft;
  private final boolean hasConditions;
  private final int nullAwareKey;
  private final int[] searching = new int[Batch.MAX_ROWS];

  /** For a hashed left side: how many of each key's first members are known to have matched. */
  private final int[] settled;

  MatchProber(
      JoinPlan plan, JoinTable table, boolean buildLeft, boolean lastPass, TaskScope scope) {
    super(plan, table, buildLeft, lastPass, scope);
    this.buildLeft = buildLeft;
    hasConditions = !plan.conditions().isEmpty();
    nullAwareKey = plan.kind() == JoinKind.NULL_AWARE_ANTI ? plan.left().keys()[0] : -1;
    settled = new int[buildLeft ? table.keyCount() : 0];
  }

  @Override
  protected Operator match(Batch probe) {
    if (buildLeft) {
      markBuildRows(probe.rows);
      return Operator.EMPTY;
    }
    int rows = hasConditions ? searchPartners(probe.rows) : markProbeRows(probe);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      pairs.probeRows[count] = row;
      count += keepProbe.keeps(probeMatched[row]) ? 1 : 0;
    }
    pairs.count = count;
    return Operators.of(pairs.toBatch(count == rows, probeMatched));
  }

  private int markProbeRows(Batch probe) {
    for (int row = 0; row < probe.rows; row++) {
      probeMatched[row] |= ids[row] != KeyTable.ABSENT;
    }
    if (nullAwareKey >= 0 && table.rows.rows > 0) {
      for (int row = 0; row < probe.rows; row++) {
        probeMatched[row] |= table.hasNullKey || probe.columns[nullAwareKey].isNull(row);
      }
    }
    return probe.rows;
  }

  /** Tries ever more candidates for the rows still searching. Returns the rows before any error. */
  private int searchPartners(int probeRows) {
    int rows = probeRows;
    int active = 0;
    for (int row = 0; row < rows; row++) {
      searching[active] = row;
      active += ids[row] == KeyTable.ABSENT || probeMatched[row] ? 0 : 1;
    }
    for (int tried = 0; active > 0; ) {
      int until = tried + Math.min(Math.max(tried, 1), Batch.MAX_ROWS / active);
      pairs.count = 0;
      for (int i = 0; i < active; i++) {
        int id = ids[searching[i]];
        for (int member = tried; member < Math.min(until, table.memberCount(id)); member++) {
          pairs.add(searching[i], table.member(id, member));
        }
      }
      Failure error = filterAndMark();
      rows = error == null ? rows : error.row();
      tried = until;
      active = stillSearching(active, tried, rows);
    }
    return rows;
  }

  private int stillSearching(int active, int tried, int rows) {
    int count = 0;
    for (int i = 0; i < active; i++) {
      int row = searching[i];
      searching[count] = row;
      count += row < rows && !probeMatched[row] && tried < table.memberCount(ids[row]) ? 1 : 0;
    }
    return count;
  }

  private void markBuildRows(int probeRows) {
    pairs.count = 0;
    for (int row = 0; row < probeRows; row++) {
      int id = ids[row];
      if (id != KeyTable.ABSENT) {
        pairWithUnmatched(row, id);
      }
    }
    flush();
  }

  private void pairWithUnmatched(int probeRow, int id) {
    for (int index = settled[id]; index < table.memberCount(id); index++) {
      int buildRow = table.member(id, index);
      if (buildMatched[buildRow] || !hasConditions) {
        buildMatched[buildRow] = true;
        settle(id, index);
      } else {
        pairs.add(probeRow, buildRow);
        if (pairs.count == Batch.MAX_ROWS) {
          flush();
        }
      }
    }
  }

  /** Moves a matched member in front of the rest. A hashed left side is never shared. */
  private void settle(int id, int index) {
    if (index > settled[id]) {
      int matched = table.member(id, index);
      table.members[table.starts[id] + index] = table.member(id, settled[id]);
      table.members[table.starts[id] + settled[id]] = matched;
    }
    settled[id]++;
  }

  private void flush() {
    Failure.raiseIfPresent(filterAndMark());
    pairs.count = 0;
  }
}
