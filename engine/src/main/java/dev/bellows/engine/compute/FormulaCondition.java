package dev.bellows.engine.compute;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.Rows;
import dev.bellows.kernel.column.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes the rows where a formula is true. */
public final class FormulaCondition implements Condition {
  private final Formula formula;
  private final FormulaEvaluator evaluator;
  private final Column[] columns;
  private final Rows terms;

  private FormulaCondition(Formula formula, TaskScope scope) {
    this.formula = formula;
    evaluator = new FormulaEvaluator(formula, scope);
    terms = new Rows(scope);
    columns = new Column[formula.inputs().isEmpty() ? 0 : Collections.max(formula.inputs()) + 1];
  }

  public static List<Condition> of(List<Formula> formulas, TaskScope scope) {
    List<Condition> conditions = new ArrayList<>();
    for (Formula formula : formulas) {
      conditions.add(new FormulaCondition(formula, scope));
    }
    return conditions;
  }

  @Override
  public int select(Selection selection, int[] kept) {
    for (int input : formula.inputs()) {
      columns[input] = selection.column(input);
    }
    terms.reset(columns, selection.rows());
    long[] truths = evaluator.evaluate(columns, selection.rows(), terms).values;
    return selectTrue(truths, evaluator.rowsDone(), kept);
  }

  @Override
  public boolean isPure() {
    return formula.pure();
  }

  @Override
  public @Nullable Failure failure() {
    return evaluator.failure();
  }

  private static int selectTrue(long[] truths, int rows, int[] kept) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      kept[count] = row;
      count += (int) truths[row];
    }
    return count;
  }
}
