package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;

/**
 * The count, the two means and the co-moment of pairs of doubles, and for a correlation each one's
 * second moment. The steps are the host's.
 */
public record Comoments(int left, int right, @Override HostAggregate merger)
    implements MergedByHost {

  @Override
  public State open(TaskScope scope) {
    boolean correlates = bufferTypes().size() > 4;
    return new WordsState(bufferTypes()) {
      @Override
      void update(Batch batch, int row, int at) {
        if (batch.columns[left].isNull(row) || batch.columns[right].isNull(row)) {
          return;
        }
        double x = Double.longBitsToDouble(batch.columns[left].values[row]);
        double y = Double.longBitsToDouble(batch.columns[right].values[row]);
        double count = set(at, real(at) + 1);
        double deltaX = x - real(at + 1);
        double deltaY = y - real(at + 2);
        double meanX = set(at + 1, real(at + 1) + deltaX / count);
        double meanY = set(at + 2, real(at + 2) + deltaY / count);
        set(at + 3, real(at + 3) + deltaX * (y - meanY));
        if (correlates) {
          set(at + 4, real(at + 4) + deltaX * (x - meanX));
          set(at + 5, real(at + 5) + deltaY * (y - meanY));
        }
      }
    };
  }
}
