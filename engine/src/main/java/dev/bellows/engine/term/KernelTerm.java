package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.expression.Evaluator;
import dev.bellows.kernel.expression.Expression;
import java.util.List;

/** A kernel whose input {@code i} is argument {@code i}. */
record KernelTerm(Expression kernel, List<Term> arguments) implements Term {
  @Override
  public Instance open(TaskScope scope) {
    Evaluator evaluator = new Evaluator(kernel);
    ColumnBuffer buffer = new ColumnBuffer();
    return rows -> {
      Column result = evaluator.evaluate(rows.valuesOf(arguments), rows.count());
      return evaluator.leftUnfinished() ? leave(result, rows, buffer) : result;
    };
  }

  /** The mark is no valid value, so those rows become null. */
  private static Column leave(Column result, Rows rows, ColumnBuffer buffer) {
    int[] positions = buffer.positions(rows.count());
    for (int row = 0; row < rows.count(); row++) {
      positions[row] = result.values[row] == Expression.UNFINISHED ? -1 : row;
      if (positions[row] < 0) {
        rows.leave(row);
      }
    }
    return buffer.gatherOrNull(result, positions, rows.count());
  }
}
