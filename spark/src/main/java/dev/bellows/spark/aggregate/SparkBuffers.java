package dev.bellows.spark.aggregate;

import dev.bellows.bridge.Makers;
import dev.bellows.engine.aggregate.HostAggregate;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.aggregate.AggregationIterator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/** A row for each group, which Spark's own code initialises, updates and reads. */
final class SparkBuffers implements HostAggregate.State {
  /** A buffer that keeps its input, as objects, may grow by this much for each byte of it. */
  private static final int GROWTH_FOR_A_BYTE = 4;

  private static final long LEAST_UNMEASURED_GROWTH = 16 << 20;
  private static final int BYTES_FOR_A_FIELD = 32;

  private final SparkAggregate function;
  private final TaskScope scope;
  private final Seq<DataType> bufferTypes;
  private final boolean grows;
  private final RowWriter writer;
  private final List<InternalRow> buffers = new ArrayList<>();
  private @Nullable AggregationIterator updater;
  private long measuredBytes;
  private long possibleGrowth;

  SparkBuffers(SparkAggregate function, TaskScope scope) {
    this.function = function;
    this.scope = scope;
    bufferTypes = Scala.seq(function.bufferDataTypes());
    grows = !bufferTypes.forall(UnsafeRow::isMutable);
    writer = new RowWriter(Layout.dataTypes(function.inputs()));
  }

  @Override
  public void add(Batch batch, int[] groups, int groupCount) {
    reserve(groupCount);
    Function2<InternalRow, InternalRow, BoxedUnit> update = updater().processRow();
    Column[] inputs = batch.select(function.columns()).columns;
    for (int row = 0; row < batch.rows; row++) {
      UnsafeRow input = writer.write(inputs, row);
      update.apply(buffers.get(groups[row]), input);
      possibleGrowth += grows ? (long) GROWTH_FOR_A_BYTE * input.getSizeInBytes() : 0;
    }
    if (groupCount > 1 && possibleGrowth > Math.max(measuredBytes, LEAST_UNMEASURED_GROWTH)) {
      measuredBytes = SizeEstimator.estimate(buffers);
      possibleGrowth = 0;
    }
  }

  @Override
  public long retainedBytes() {
    return possibleGrowth
        + Math.max(measuredBytes, (bufferTypes.size() + 2L) * BYTES_FOR_A_FIELD * buffers.size());
  }

  @Override
  public Column[] buffers(int groupCount) {
    return output(updater(), function.bufferDataTypes(), groupCount);
  }

  @Override
  public Column[] results(int groupCount) {
    AggregateExpression aggregate = function.aggregate();
    return SparkAggregate.givesValue(aggregate)
        ? output(machineryFor(aggregate), List.of(aggregate.dataType()), groupCount)
        : buffers(groupCount);
  }

  private Column[] output(AggregationIterator machinery, List<DataType> types, int groupCount) {
    reserve(groupCount);
    BatchBuilder result = new BatchBuilder(Layout.typesOf(types));
    List<FieldLayout> layouts = types.stream().map(Layout::of).toList();
    UnsafeRow noKey = new UnsafeRow(0);
    for (int group = 0; group < groupCount; group++) {
      scope.checkCancelled();
      UnsafeRow row = machinery.generateOutput().apply(noKey, buffers.set(group, noKey));
      for (int field = 0; field < layouts.size(); field++) {
        RowReader.append(row, field, layouts.get(field), result.column(field));
      }
    }
    return result.view().columns;
  }

  private void reserve(int groupCount) {
    while (buffers.size() < groupCount) {
      InternalRow buffer = new SpecificInternalRow(bufferTypes);
      updater().initializeBuffer(buffer);
      buffers.add(buffer);
    }
  }

  private AggregationIterator updater() {
    if (updater == null) {
      updater = machineryFor(function.givingBuffers());
    }
    return updater;
  }

  private AggregationIterator machineryFor(AggregateExpression aggregate) {
    return Makers.aggregation(scope.partitionIndex(), Scala.seq(function.inputs()), aggregate);
  }
}
