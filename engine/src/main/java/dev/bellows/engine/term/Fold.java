package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Unpacker;
import java.util.function.IntConsumer;

/**
 * SQL's aggregate() of an array and a first value. Each round takes one more element of all the
 * arrays that have it. The body reads the value so far, the element, and then the other arguments.
 */
public record Fold(FieldLayout elementLayout, Term body, Type type) implements ColumnFunction {
  @Override
  public Instance open(TaskScope scope) {
    return new Run(this, scope);
  }

  private static final class Run implements Instance {
    private final Fold fold;
    private final Rows round;
    private final Unpacker unpacker = new Unpacker();
    private final ColumnBuffer owners = new ColumnBuffer();
    private final ColumnBuffer elements = new ColumnBuffer();
    private final ColumnBuffer places = new ColumnBuffer();
    private final BatchBuffer others = new BatchBuffer();

    /** Every value that a row has had. */
    private final ColumnBuilder values;

    Run(Fold fold, TaskScope scope) {
      this.fold = fold;
      round = new Rows(scope);
      values = new ColumnBuilder(fold.type);
    }

    @Override
    public Column apply(Column[] arguments, int rows, IntConsumer leave) {
      Lists lists = NestedFunctions.lists(unpacker, arguments[0], rows, fold.elementLayout);
      values.clear();
      values.append(arguments[1], rows);
      int[] latest = places.positions(rows);
      int[] active = owners.positions(rows);
      for (int row = 0; row < rows; row++) {
        active[row] = row;
        latest[row] = lists.isNull(row) ? -1 : row;
      }
      for (int index = 0, count = rows;
          (count = keepLonger(lists, index, active, count)) > 0;
          index++) {
        round.reset(inputsOf(lists, index, arguments, active, count), count);
        Column next = round.valueOf(fold.body);
        round.left().stream().forEach(row -> leave.accept(active[row]));
        for (int i = 0; i < count; i++) {
          latest[active[i]] = values.rows() + i;
        }
        values.append(next, count);
        Functions.checkSize(values);
      }
      return places.gatherOrNull(values.view(), latest, rows);
    }

    private static int keepLonger(Lists lists, int index, int[] active, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = active[i];
        active[kept] = row;
        kept += lists.starts()[row] + index < lists.starts()[row + 1] ? 1 : 0;
      }
      return kept;
    }

    private Column[] inputsOf(Lists lists, int index, Column[] arguments, int[] active, int count) {
      Column[] inputs = others.gather(new Batch(arguments, lists.rows()), active, count).columns;
      int[] latest = places.positions(lists.rows());
      int[] positions = elements.positions(count);
      for (int i = 0; i < count; i++) {
        positions[i] = latest[active[i]];
      }
      inputs[0] = owners.gather(values.view(), positions, count);
      for (int i = 0; i < count; i++) {
        positions[i] = lists.starts()[active[i]] + index;
      }
      inputs[1] = elements.gather(lists.elements(), positions, count);
      return inputs;
    }
  }
}
