package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;

/**
 * Count, mean and from one to three central moments of doubles, updated by Welford's steps in the
 * host's order.
 */
public record Moments(int column, @Override HostAggregate merger) implements MergedByHost {

  @Override
  public State open(TaskScope scope) {
    int width = bufferTypes().size();
    return new WordsState(bufferTypes()) {
      @Override
      void update(Batch batch, int row, int at) {
        if (batch.columns[column].isNull(row)) {
          return;
        }
        double delta = Double.longBitsToDouble(batch.columns[column].values[row]) - real(at + 1);
        double step = delta / set(at, real(at) + 1);
        set(at + 1, real(at + 1) + step);
        double second = set(at + 2, real(at + 2) + delta * (delta - step));
        if (width > 3) {
          double third =
              set(
                  at + 3,
                  real(at + 3) - 3.0 * step * second + delta * (delta * delta - step * step));
          if (width > 4) {
            double spread = delta * (delta * (delta * delta) - step * (step * step));
            set(at + 4, real(at + 4) - 4.0 * step * third - 6.0 * (step * step) * second + spread);
          }
        }
      }
    };
  }
}
