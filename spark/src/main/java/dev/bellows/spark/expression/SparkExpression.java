package dev.bellows.spark.expression;

import dev.bellows.engine.compute.HostExpression;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.row.ColumnRow;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;

/** Has Spark evaluate an expression whose bound references are to the batch's columns. */
record SparkExpression(Expression bound) implements HostExpression {
  @Override
  public RowEvaluator open(TaskScope scope) {
    UnsafeProjection projection = UnsafeProjection.create(bound);
    projection.initialize(scope.partitionIndex());
    FieldLayout layout = Layout.of(bound.dataType());
    ColumnRow input = new ColumnRow();
    return (columns, row, result) ->
        RowReader.append(projection.apply(input.at(columns, row)), 0, layout, result);
  }
}
