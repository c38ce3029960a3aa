package dev.bellows.engine.join;

import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.compute.FormulaCondition;
import dev.bellows.engine.compute.Selection;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import org.jspecify.annotations.Nullable;

/** Up to a batch of probe rows paired with build rows, and the join's columns for them. */
final class Pairs {
  final int[] probeRows = new int[Batch.MAX_ROWS];
  final int[] buildRows = new int[Batch.MAX_ROWS];
  int count;

  private final JoinPlan plan;
  private final JoinTable table;
  private final boolean buildLeft;
  private final Conjunction conditions;
  private final Selection selection;
  private final ColumnBuffer[] buffers;
  private final int[] scratch = new int[Batch.MAX_ROWS];
  private Column[] probe = {};

  Pairs(JoinPlan plan, JoinTable table, boolean buildLeft, TaskScope scope) {
    this.plan = plan;
    this.table = table;
    this.buildLeft = buildLeft;
    conditions = new Conjunction(FormulaCondition.of(plan.conditions(), scope));
    selection = new Selection(plan.columnCount(), this::read);
    buffers = ColumnBuffer.array(plan.columnCount() + 1);
  }

  void setProbe(Column[] columns) {
    probe = columns;
  }

  void add(int probeRow, int buildRow) {
    probeRows[count] = probeRow;
    buildRows[count++] = buildRow;
  }

  /** Keeps the pairs that meet the conditions. An error is returned by its probe row. */
  @Nullable Failure filter() {
    if (plan.conditions().isEmpty()) {
      return null;
    }
    selection.reset(count);
    Failure failure = conditions.apply(selection);
    if (failure != null) {
      failure = new Failure(probeRows[failure.row()], failure.error());
    }
    count = selection.rows();
    for (int i = 0; i < count; i++) {
      int position = selection.position(i);
      probeRows[i] = probeRows[position];
      buildRows[i] = buildRows[position];
    }
    return failure;
  }

  /**
   * @param wholeProbe whether pair {@code i} has probe row {@code i}, so that nothing need move
   * @param flags what an existence join reports, by pair
   */
  Batch toBatch(boolean wholeProbe, boolean[] flags) {
    Column[] columns = new Column[plan.outputs().length];
    for (int i = 0; i < columns.length; i++) {
      int output = plan.outputs()[i];
      if (output == plan.columnCount()) {
        columns[i] = toColumn(flags);
      } else if (wholeProbe && !isBuild(output)) {
        columns[i] = source(output);
      } else {
        columns[i] = read(output, null, count);
      }
    }
    return new Batch(columns, count);
  }

  private Column toColumn(boolean[] flags) {
    long[] words = buffers[plan.columnCount()].values(count);
    for (int i = 0; i < count; i++) {
      words[i] = flags[i] ? 1 : 0;
    }
    return Column.ofNumbers(Type.INT32, words, null);
  }

  private Column read(int column, int @Nullable [] positions, int rows) {
    int[] sourceRows = isBuild(column) ? buildRows : probeRows;
    if (positions != null) {
      for (int i = 0; i < rows; i++) {
        scratch[i] = sourceRows[positions[i]];
      }
      sourceRows = scratch;
    }
    return buffers[column].gather(source(column), sourceRows, rows);
  }

  private boolean isBuild(int column) {
    return (column < plan.left().types().size()) == buildLeft;
  }

  private Column source(int column) {
    int leftCount = plan.left().types().size();
    Column[] side = isBuild(column) ? table.rows.columns : probe;
    return side[column < leftCount ? column : column - leftCount];
  }
}
