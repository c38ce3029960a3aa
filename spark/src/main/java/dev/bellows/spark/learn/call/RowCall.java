package dev.bellows.spark.learn.call;

import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.row.ColumnRow;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.UnsafeRows;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function of columns for one of Spark's rows. The driver's threads may share an expression.
 */
final class RowCall implements Function<Object[], @Nullable Object> {
  private final DataType resultType;
  private final ColumnCall.Instance instance;
  private final UnsafeRows unsafe;
  private final List<FieldLayout> layouts;
  private final BatchBuilder row;

  RowCall(ColumnCall call, List<DataType> types) {
    resultType = Layout.sqlType(call.dataType());
    instance = call.start(false);
    unsafe = new UnsafeRows(types);
    layouts = types.stream().map(Layout::of).toList();
    row = new BatchBuilder(Layout.typesOf(types));
  }

  @Override
  public synchronized @Nullable Object apply(Object[] arguments) {
    UnsafeRow values = unsafe.of(new GenericInternalRow(arguments));
    row.clear();
    for (int i = 0; i < arguments.length; i++) {
      RowReader.append(values, i, layouts.get(i), row.column(i));
    }
    row.endRows(1);
    Column[] result = {instance.apply(row.view().columns, 1)};
    return InternalRow.copyValue(new ColumnRow().at(result, 0).get(0, resultType));
  }
}
