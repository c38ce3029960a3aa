package dev.bellows.engine.term;

import dev.bellows.engine.compute.HostExpression;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A function of other terms. One of a dictionary column runs once for each entry.
 *
 * @param host the same function of the same arguments, for the rows that this one leaves
 */
public record Call(
    Type type, ColumnFunction function, List<Term> arguments, @Nullable HostExpression host)
    implements Term {
  @Override
  public Instance open(TaskScope scope) {
    ColumnFunction.Instance whole = new Completed(this, scope);
    ColumnFunction.Instance run = arguments.size() == 1 ? new ForEachEntry(whole) : whole;
    return rows -> run.apply(rows.valuesOf(arguments), rows.count(), rows::leave);
  }

  /** Leaves only the rows in which the host fails. */
  private static final class Completed implements ColumnFunction.Instance {
    private final Call call;
    private final TaskScope scope;
    private final ColumnFunction.Instance function;
    private final BitSet left = new BitSet();
    private final ColumnBuilder completed;
    private HostExpression.@Nullable RowEvaluator host;

    Completed(Call call, TaskScope scope) {
      this.call = call;
      this.scope = scope;
      function = call.function.open(scope);
      completed = new ColumnBuilder(call.type);
    }

    @Override
    public Column apply(Column[] arguments, int rows, IntConsumer leave) {
      left.clear();
      Column partial = function.apply(arguments, rows, call.host == null ? leave : left::set);
      if (left.isEmpty()) {
        return partial;
      }
      completed.clear();
      for (int row = 0; row < rows; row++) {
        if (!left.get(row)) {
          completed.appendRow(partial, row);
        } else if (!tryHost(arguments, row)) {
          completed.appendNull();
          leave.accept(row);
        }
        Functions.checkSize(completed);
      }
      return completed.view();
    }

    private boolean tryHost(Column[] arguments, int row) {
      scope.checkCancelled();
      try {
        host = host == null ? Objects.requireNonNull(call.host).open(scope) : host;
        host.evaluate(arguments, row, completed);
        return true;
      } catch (Exception raisedAgainIfReached) {
        return false;
      }
    }
  }
}
