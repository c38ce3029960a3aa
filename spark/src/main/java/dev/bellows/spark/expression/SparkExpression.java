package dev.bellows.spark.expression;

import dev.bellows.engine.compute.HostExpression;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;

/**
 * Has Spark evaluate an expression, over a row of just the columns that it reads.
 *
 * @param bound refers to those columns by their place in {@code inputs}
 */
record SparkExpression(Expression bound, List<Integer> inputs, List<DataType> inputTypes)
    implements HostExpression {

  @Override
  public RowEvaluator open(TaskScope scope) {
    UnsafeProjection projection = UnsafeProjection.create(bound);
    projection.initialize(scope.partitionIndex());
    RowWriter writer = new RowWriter(inputTypes);
    FieldLayout layout = Layout.of(bound.dataType());
    Column[] read = new Column[inputs.size()];
    return (columns, row, result) -> {
      for (int i = 0; i < read.length; i++) {
        read[i] = columns[inputs.get(i)];
      }
      RowReader.append(projection.apply(writer.write(read, row)), 0, layout, result);
    };
  }
}
