package dev.bellows.engine.offload;

import dev.bellows.engine.block.BlockEncoder;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A CPU operator's batches, which have to be encoded for the trip. */
final class BatchSource implements Source {
  private static final double ENCODING_NANOS_FOR_A_VALUE = 3;

  private final Operator input;
  private final int columns;
  private final Gatherer<byte[]> blocks;
  private final BlockEncoder encoder = new BlockEncoder();
  private final BatchBuffer buffer = new BatchBuffer();
  private List<Type> types = List.of();
  private long maxRows;

  // The batch that is being cut into blocks.
  private Batch batch = new Batch(new Column[0], 0);
  private int taken;

  /** The number of columns is only for the estimate. */
  BatchSource(Operator input, int columns, TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.columns = columns;
    blocks =
        new Gatherer<>(
            this::nextBlock,
            block -> BlockParcel.sizeOf(block, types.size()),
            block -> block.length,
            scope);
  }

  static Cost costOf(int columns) {
    return new Cost(-ENCODING_NANOS_FOR_A_VALUE * columns, columns);
  }

  @Override
  public @Nullable Parcel next(Size limit) {
    maxRows = Math.max(1, limit.rows());
    List<byte[]> gathered = blocks.gather(limit);
    return gathered.isEmpty() ? null : parcelOf(gathered);
  }

  @Override
  public boolean hasEnded() {
    return blocks.hasEnded();
  }

  @Override
  public Operator rest(LongConsumer countRead) {
    byte[] ahead = blocks.takeAhead();
    Operator encoded = ahead == null ? Operator.EMPTY : parcelOf(List.of(ahead)).open(rows -> {});
    Operator plain = blocks.hasEnded() ? Operator.EMPTY : () -> nextRows(Batch.MAX_ROWS);
    return Operators.counted(Operators.inTurn(List.of(() -> encoded, () -> plain)), countRead);
  }

  @Override
  public Cost cost() {
    return costOf(columns);
  }

  @Override
  public void release() {
    blocks.release();
  }

  private Parcel parcelOf(List<byte[]> gathered) {
    return new BlockParcel(gathered, types, Operators.firstOrdinals(types.size()));
  }

  private byte @Nullable [] nextBlock() {
    Batch rows = nextRows(maxRows);
    if (rows == null) {
      return null;
    }
    types = Arrays.stream(rows.columns).map(column -> column.type).toList();
    return encoder.encode(rows);
  }

  private @Nullable Batch nextRows(long most) {
    if (taken == batch.rows) {
      Batch next = input.next();
      if (next == null) {
        return null;
      }
      batch = next;
      taken = 0;
    }
    int rows = (int) Math.min(most, batch.rows - taken);
    taken += rows;
    return buffer.range(batch, taken - rows, rows);
  }
}
