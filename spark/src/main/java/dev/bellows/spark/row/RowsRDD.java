package dev.bellows.spark.row;

import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Batches as rows, for Spark's operators. Ours look through it to the batches, so plans need no
 * transitions, and either kind of operator can read any exchange.
 */
public final class RowsRDD extends RDD<InternalRow> {
  private static final long serialVersionUID = 1;

  private final List<DataType> dataTypes;
  private final transient Function<int[], RDD<Operator>> batches;

  /** {@code batches} gives any choice of the columns. */
  public RowsRDD(List<DataType> dataTypes, Function<int[], RDD<Operator>> batches) {
    super(batches.apply(Operators.firstOrdinals(dataTypes.size())), Scala.tag(InternalRow.class));
    this.dataTypes = dataTypes;
    this.batches = batches;
  }

  public RDD<Operator> batches(int[] wanted) {
    return batches.apply(wanted);
  }

  @Override
  public Partition[] getPartitions() {
    return parentOperators().partitions();
  }

  @Override
  public scala.collection.Iterator<InternalRow> compute(Partition split, TaskContext context) {
    Operator input =
        Offload.readCautiously(Pipeline.joined(parentOperators().iterator(split, context)));
    RowSink sink = new RowSink(dataTypes);
    Supplier<@Nullable InternalRow> rows =
        sink.suitsDevice() ? Offload.deliver(input, sink) : sink.onCpu(input);
    return new InterruptibleIterator<>(context, Scala.pulling(rows));
  }

  private RDD<Operator> parentOperators() {
    return firstParent(Pipeline.tag());
  }
}
