package dev.bellows.spark.aggregate;

import dev.bellows.engine.aggregate.HostAggregate;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Runs one of Spark's aggregate functions on our groups.
 *
 * @param inputs what it reads: its arguments' attributes, or in a merging mode its buffer's
 * @param columns where those are in a batch
 */
@SuppressWarnings("ArrayRecordComponent")
public record SparkAggregate(AggregateExpression aggregate, List<Attribute> inputs, int[] columns)
    implements HostAggregate {
  public static boolean merges(AggregateExpression aggregate) {
    return aggregate.mode().equals(Final$.MODULE$)
        || aggregate.mode().equals(PartialMerge$.MODULE$);
  }

  public static boolean givesValue(AggregateExpression aggregate) {
    return aggregate.mode().equals(Final$.MODULE$) || aggregate.mode().equals(Complete$.MODULE$);
  }

  public static List<Attribute> inputsOf(AggregateExpression aggregate) {
    if (merges(aggregate)) {
      return Scala.list(aggregate.aggregateFunction().inputAggBufferAttributes());
    }
    List<Attribute> read = Trees.collect(aggregate, Attribute.class);
    return Trees.pick(read, Inputs.referenced(read, List.of(aggregate)));
  }

  @Override
  public List<Type> bufferTypes() {
    return Layout.typesOf(bufferDataTypes());
  }

  @Override
  public HostAggregate merging(int firstColumn) {
    AggregateExpression merged =
        aggregate.copy(
            aggregate.aggregateFunction(),
            givesValue(aggregate) ? Final$.MODULE$ : PartialMerge$.MODULE$,
            false,
            Option.empty(),
            aggregate.resultId());
    List<Attribute> buffer = inputsOf(merged);
    return new SparkAggregate(
        merged, buffer, IntStream.range(firstColumn, firstColumn + buffer.size()).toArray());
  }

  @Override
  public State open(TaskScope scope) {
    return new SparkBuffers(this, scope);
  }

  List<DataType> bufferDataTypes() {
    return Layout.dataTypes(Scala.list(aggregate.aggregateFunction().aggBufferAttributes()));
  }

  /** The same function and input, in the mode that gives buffers. */
  AggregateExpression givingBuffers() {
    AggregateMode mode = merges(aggregate) ? PartialMerge$.MODULE$ : Partial$.MODULE$;
    return aggregate.copy(
        aggregate.aggregateFunction(),
        mode,
        aggregate.isDistinct(),
        aggregate.filter(),
        aggregate.resultId());
  }
}
