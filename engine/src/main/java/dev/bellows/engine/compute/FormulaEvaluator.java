package dev.bellows.engine.compute;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.Rows;
import dev.bellows.engine.term.Term;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.expression.Evaluator;
import dev.bellows.kernel.expression.Expression;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a formula's kernel or term, and has the host redo the rows that those leave. An error is
 * kept, not thrown: the rows before it are still good, and a LIMIT may never ask for more.
 */
final class FormulaEvaluator {
  private final Formula formula;
  private final TaskScope scope;
  private final @Nullable Evaluator kernel;
  private final ColumnBuilder redone;
  private HostExpression.@Nullable RowEvaluator host;
  private @Nullable Failure failure;
  private int done;

  FormulaEvaluator(Formula formula, TaskScope scope) {
    this.formula = formula;
    this.scope = scope;
    kernel = formula.kernel() == null ? null : new Evaluator(formula.kernel());
    redone = new ColumnBuilder(formula.type());
  }

  /** The error at which the last result stops short, if it does. */
  @Nullable Failure failure() {
    return failure;
  }

  /** The last result's rows. It also stops short once long values add up to a lot. */
  int rowsDone() {
    return done;
  }

  /** Evaluates the first {@code rows} of a batch, on which {@code terms} has been reset. */
  Column evaluate(Column[] columns, int rows, Rows terms) {
    failure = null;
    done = rows;
    if (kernel != null) {
      Column result = kernel.evaluate(columns, rows);
      if (!kernel.leftUnfinished()) {
        return result;
      } else if (formula.term() == null) {
        return redo(result, row -> result.values[row] == Expression.UNFINISHED, columns);
      }
    }
    Column result = formula.term() == null ? null : tryTerm(formula.term(), terms);
    return result != null && terms.left().isEmpty()
        ? result
        : redo(result, terms.left()::get, columns);
  }

  private static @Nullable Column tryTerm(Term term, Rows terms) {
    try {
      return terms.valueOf(term);
    } catch (TooLargeException e) {
      return null;
    }
  }

  private Column redo(@Nullable Column partial, IntPredicate isLeft, Column[] columns) {
    if (host == null) {
      host = Objects.requireNonNull(formula.host()).open(scope);
    }
    redone.clear();
    try {
      for (int row = 0; row < done && redone.usedBytes() < ByteBoundedOperator.MAX_BYTES; row++) {
        if (partial != null && !isLeft.test(row)) {
          redone.appendRow(partial, row);
        } else {
          scope.checkCancelled();
          host.evaluate(columns, row, redone);
        }
      }
    } catch (Exception e) {
      failure = new Failure(redone.rows(), e);
    }
    done = redone.rows();
    return redone.view();
  }
}
