package dev.bellows.spark.row;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.offload.Cost;
import dev.bellows.engine.offload.Gatherer;
import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.Size;
import dev.bellows.engine.offload.Source;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.RowPage;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.spark.interop.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** The rows of one of Spark's operators. They go to the device whole, and become columns there. */
public final class RowSource implements Source {
  private static final double READING_NANOS_FOR_A_VALUE = 4;
  private static final double COPYING_NANOS = 10;

  private final scala.collection.Iterator<InternalRow> rows;
  private final List<DataType> dataTypes;
  private final int[] wanted;
  private final TaskScope scope;
  private final UnsafeRows unsafe;
  private final Gatherer<RowPage> pages;
  private int maxRows;
  private @Nullable Failure failure;

  public RowSource(
      scala.collection.Iterator<InternalRow> rows,
      List<DataType> dataTypes,
      int[] wanted,
      TaskScope scope) {
    this.rows = rows;
    this.dataTypes = dataTypes;
    this.wanted = wanted;
    this.scope = scope;
    unsafe = new UnsafeRows(dataTypes);
    pages = new Gatherer<>(this::nextPage, this::sizeOf, page -> page.bytes().length, scope);
  }

  @Override
  public @Nullable Parcel next(Size limit) {
    maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, limit.rows()));
    List<RowPage> gathered = pages.gather(limit);
    return gathered.isEmpty() ? null : new Pages(gathered);
  }

  @Override
  public boolean hasEnded() {
    return pages.hasEnded();
  }

  @Override
  public Operator rest(LongConsumer countRead) {
    RowPage ahead = pages.takeAhead();
    Supplier<Operator> copied =
        () -> ahead == null ? Operator.EMPTY : new Pages(List.of(ahead)).open(countRead);
    Supplier<Operator> unread =
        () -> {
          Failure.raiseIfPresent(failure);
          return read(rows, countRead);
        };
    return Operators.inTurn(List.of(copied, unread));
  }

  @Override
  public Cost cost() {
    double saved =
        READING_NANOS_FOR_A_VALUE * wanted.length - COPYING_NANOS - 2.0 * dataTypes.size();
    return new Cost(saved, 2 * dataTypes.size());
  }

  @Override
  public void release() {
    pages.release();
  }

  private Operator read(scala.collection.Iterator<InternalRow> input, LongConsumer countRead) {
    return Operators.counted(new RowReader(input, dataTypes, wanted, scope), countRead);
  }

  private Size sizeOf(RowPage page) {
    return new Size(page.rows(), page.size() + 8L * page.rows() * wanted.length);
  }

  /** An error waits until the rows before it have been taken. */
  private @Nullable RowPage nextPage() {
    Failure.raiseIfPresent(failure);
    byte[] bytes = new byte[1 << 10];
    int[] starts = new int[maxRows + 1];
    int count = 0;
    try {
      for (; count < maxRows && starts[count] < RowPage.BYTES / 2 && rows.hasNext(); count++) {
        UnsafeRow row = unsafe.of(rows.next());
        int end = Math.addExact(starts[count], (row.getSizeInBytes() + 7) & ~7);
        bytes =
            end <= bytes.length
                ? bytes
                : Arrays.copyOf(bytes, Math.max(end, Math.min(RowPage.BYTES, 4 * bytes.length)));
        row.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + starts[count]);
        starts[count + 1] = end;
      }
    } catch (Exception e) {
      failure = new Failure(count, e);
      Failure.raiseIfPresent(count == 0 ? failure : null);
    }
    return count == 0 ? null : new RowPage(bytes, Arrays.copyOf(starts, count + 1));
  }

  private final class Pages implements Parcel {
    private final List<RowPage> held;

    Pages(List<RowPage> held) {
      this.held = held;
    }

    @Override
    public Size size() {
      return held.stream().map(RowSource.this::sizeOf).reduce(Size.ZERO, Size::plus);
    }

    @Override
    public Table load(Work work) {
      return work.decodeRows(held, dataTypes.stream().map(Layout::of).toList(), wanted);
    }

    @Override
    public Operator open(LongConsumer countRead) {
      return read(Scala.pulling(RowSink.rowsOf(held, dataTypes.size())), countRead);
    }

    @Override
    public List<Parcel> halves() {
      return Parcel.halve(held, Pages::new);
    }
  }
}
