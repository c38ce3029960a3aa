package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Gives each row as many times as it is told to, asking once for each row and in order. */
public final class SampleOperator implements Operator {
  private final Operator input;
  private final IntSupplier copies;
  private final BatchBuffer buffer = new BatchBuffer();
  private final int[] positions = new int[Batch.MAX_ROWS];
  private Batch batch = new Batch(new Column[0], 0);
  private int asked;
  private int owed;

  public SampleOperator(Operator input, IntSupplier copies) {
    this.input = input;
    this.copies = copies;
  }

  @Override
  public @Nullable Batch next() {
    int count = 0;
    while (count == 0) {
      if (asked == batch.rows && owed == 0) {
        Batch next = input.next();
        if (next == null) {
          return null;
        }
        batch = next;
        asked = 0;
      }
      count = choose();
    }
    return buffer.gather(batch, positions, count);
  }

  private int choose() {
    int count = 0;
    while (count < positions.length && (owed > 0 || asked < batch.rows)) {
      if (owed == 0) {
        owed = copies.getAsInt();
        asked++;
      } else {
        positions[count++] = asked - 1;
        owed--;
      }
    }
    return count;
  }
}
