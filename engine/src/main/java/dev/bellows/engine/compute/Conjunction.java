package dev.bellows.engine.compute;

import dev.bellows.kernel.column.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a selection by conditions in turn. Among pure neighbours it learns which drop the most
 * rows for their time, and tests those first.
 */
public final class Conjunction {
  private static final int BATCHES_BETWEEN_REVIEWS = 16;
  private static final double USELESS_PASS_RATE = 0.9;
  private static final long ROWS_TO_JUDGE_BY = 1 << 18;

  private final List<Measured> conditions = new ArrayList<>();
  private final int[] kept = new int[Batch.MAX_ROWS];
  private int batches;

  public Conjunction(List<Condition> conditions) {
    for (Condition condition : conditions) {
      this.conditions.add(new Measured(condition));
    }
  }

  /** Returns the first error, by its row in the batch. Only rows before it then remain. */
  public @Nullable Failure apply(Selection selection) {
    Failure first = null;
    for (int i = 0; i < conditions.size() && selection.rows() > 0; i++) {
      Measured measured = conditions.get(i);
      long start = System.nanoTime();
      int count = measured.condition.select(selection, kept);
      Failure failure = measured.condition.failure();
      if (failure != null) {
        first = new Failure(selection.position(failure.row()), failure.error());
      }
      measured.record(selection.rows(), count, System.nanoTime() - start);
      selection.narrow(kept, count);
    }
    if (++batches % BATCHES_BETWEEN_REVIEWS == 0) {
      review();
    }
    return first;
  }

  private void review() {
    conditions.removeIf(Measured::isUseless);
    for (int i = 1; i < conditions.size(); i++) {
      for (int j = i; j > 0 && conditions.get(j).belongsBefore(conditions.get(j - 1)); j--) {
        Collections.swap(conditions, j, j - 1);
      }
    }
  }

  private static final class Measured {
    private final Condition condition;
    private long tested;
    private long passed;
    private long nanos;

    Measured(Condition condition) {
      this.condition = condition;
    }

    void record(int rows, int count, long elapsed) {
      tested += rows;
      passed += count;
      nanos += elapsed;
    }

    boolean isUseless() {
      return condition.isOptional()
          && tested > ROWS_TO_JUDGE_BY
          && passed > USELESS_PASS_RATE * tested;
    }

    boolean belongsBefore(Measured other) {
      return condition.isPure()
          && other.condition.isPure()
          && droppedPerNano() > other.droppedPerNano();
    }

    private double droppedPerNano() {
      return (tested - passed) / (nanos + 1.0);
    }
  }
}
