package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each batch through each of several projections. */
public final class ExpandOperator implements Operator {
  private final Operator input;
  private final List<Operator> projections = new ArrayList<>();
  private @Nullable Batch batch;
  private int projection;
  private int done;

  public ExpandOperator(Operator input, List<List<Formula>> outputs, TaskScope scope) {
    this.input = input;
    outputs.forEach(formulas -> projections.add(new ProjectOperator(() -> batch, formulas, scope)));
    projection = projections.size();
  }

  @Override
  public @Nullable Batch next() {
    if (projection == projections.size()) {
      batch = input.next();
      projection = 0;
    }
    Batch result = projections.get(projection).next();
    if (batch != null && result != null) {
      done += result.rows;
      if (done == batch.rows) {
        done = 0;
        projection++;
      }
    }
    return result;
  }
}
