package dev.bellows.engine.term;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;

/**
 * The value of the first true condition, or else the last value. Each is evaluated only for the
 * rows that reach it.
 */
record Choice(Type type, List<Term> conditions, List<Term> values) implements Term {
  @Override
  public Instance open(TaskScope scope) {
    return new Run(this);
  }

  /** The rows that one condition takes, and those that it passes on. */
  private static final class Fork {
    private final Rows taken;
    private final Rows passed;
    private final ColumnBuffer takenRows = new ColumnBuffer();
    private final ColumnBuffer passedRows = new ColumnBuffer();

    Fork(Rows rows) {
      taken = rows.newSubset();
      passed = rows.newSubset();
    }
  }

  private static final class Run implements Instance {
    private final Choice choice;
    private final Fork[] forks;
    private final ColumnBuilder results;
    private final ColumnBuffer output = new ColumnBuffer();
    private final ColumnBuffer remaining = new ColumnBuffer();

    // For each row: its result's place. For each row still undecided: which row it is.
    private int[] places = {};
    private int[] origins = {};

    Run(Choice choice) {
      this.choice = choice;
      forks = new Fork[choice.conditions.size()];
      results = new ColumnBuilder(choice.type);
    }

    @Override
    public Column evaluate(Rows all) {
      places = output.positions(all.count());
      origins = remaining.positions(all.count());
      Arrays.setAll(origins, row -> row);
      results.clear();
      Rows rows = all;
      for (int branch = 0; branch < forks.length && rows.count() > 0; branch++) {
        rows = take(branch, rows);
      }
      for (int row = 0; row < rows.count(); row++) {
        places[origins[row]] = results.rows() + row;
      }
      append(choice.values.get(forks.length), rows);
      return output.gather(results.view(), places, all.count());
    }

    /** Returns the rows that are left. */
    private Rows take(int branch, Rows rows) {
      long[] truths = rows.valueOf(choice.conditions.get(branch)).values;
      if (forks[branch] == null || !forks[branch].taken.isSubsetOf(rows)) {
        forks[branch] = new Fork(rows);
      }
      Fork fork = forks[branch];
      int[] taken = fork.takenRows.positions(rows.count());
      int[] passed = fork.passedRows.positions(rows.count());
      int count = 0;
      for (int row = 0; row < rows.count(); row++) {
        int origin = origins[row];
        places[origin] = results.rows() + count;
        taken[count] = row;
        passed[row - count] = row;
        origins[row - count] = origin;
        count += (int) truths[row];
      }
      fork.taken.select(taken, count);
      fork.passed.select(passed, rows.count() - count);
      append(choice.values.get(branch), fork.taken);
      return fork.passed;
    }

    private void append(Term value, Rows rows) {
      if (rows.count() > 0) {
        Column column = rows.valueOf(value);
        long bytes =
            ByteBoundedOperator.byteCount(
                new Batch(new Column[] {column}, rows.count()), 0, rows.count());
        if (results.usedBytes() + bytes > TooLargeException.MAX_BYTES) {
          throw new TooLargeException();
        }
        results.append(column, rows.count());
      }
    }
  }
}
