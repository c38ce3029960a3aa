package dev.bellows.spark.row;

import dev.bellows.engine.offload.Cost;
import dev.bellows.engine.offload.Sink;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.RowPage;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Gives unsafe rows, each valid until the next. */
public record RowSink(List<DataType> dataTypes) implements Sink<InternalRow> {
  private static final double WRITING_NANOS_FOR_A_VALUE = 2;

  /** A null interval takes up room in a row, which the device does not know to leave. */
  public boolean suitsDevice() {
    return dataTypes.stream().noneMatch(CalendarIntervalType.class::isInstance);
  }

  @Override
  public Supplier<@Nullable InternalRow> onCpu(Operator rows) {
    return new RowWriter(dataTypes).rows(rows);
  }

  @Override
  public Supplier<@Nullable InternalRow> onDevice(Work work, Table table, LongPredicate mayHold) {
    return rowsOf(
        work.encodeRows(table, dataTypes.stream().map(Layout::of).toList(), mayHold),
        dataTypes.size());
  }

  @Override
  public Cost cost(int columns) {
    return new Cost(WRITING_NANOS_FOR_A_VALUE * dataTypes.size(), 2 * dataTypes.size());
  }

  static Supplier<@Nullable InternalRow> rowsOf(List<RowPage> pages, int fields) {
    Supplier<@Nullable RowPage> left = Sink.drain(pages);
    UnsafeRow row = new UnsafeRow(fields);
    return Sink.concatenate(
        () -> {
          RowPage page = left.get();
          return page == null ? null : rowsOf(page, row);
        });
  }

  private static Supplier<@Nullable InternalRow> rowsOf(RowPage page, UnsafeRow row) {
    return new Supplier<>() {
      private int next;

      @Override
      public @Nullable InternalRow get() {
        if (next == page.rows()) {
          return null;
        }
        int start = page.starts()[next++];
        row.pointTo(
            page.bytes(), (long) Platform.BYTE_ARRAY_OFFSET + start, page.starts()[next] - start);
        return row;
      }
    };
  }
}
