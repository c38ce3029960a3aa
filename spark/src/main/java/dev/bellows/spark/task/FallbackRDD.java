package dev.bellows.spark.task;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.spark.interop.Scala;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/**
 * Gives each partition of one RDD, unless a SQL error comes before its first batch. Then the other
 * computes it from the start, and says whether that error stands.
 */
public final class FallbackRDD extends RDD<Operator> {
  private static final long serialVersionUID = 1;

  private final RDD<Operator> fallback;

  /** Both are maps over the same partitions. */
  public FallbackRDD(RDD<Operator> preferred, RDD<Operator> fallback) {
    super(
        preferred.context(),
        Scala.<Dependency<?>>seq(
            List.of(new OneToOneDependency<>(preferred), new OneToOneDependency<>(fallback))),
        Pipeline.tag());
    this.fallback = fallback;
  }

  @Override
  public Partition[] getPartitions() {
    return fallback.partitions();
  }

  @Override
  public scala.collection.Iterator<Operator> compute(Partition split, TaskContext context) {
    return Scala.single(Operators.lazy(() -> start(split, context)));
  }

  private Operator start(Partition split, TaskContext context) {
    try {
      Operator rows =
          Pipeline.joined(firstParent(Pipeline.<Operator>tag()).iterator(split, context));
      Batch first = rows.next();
      return first == null
          ? Operator.EMPTY
          : Operators.inTurn(List.of(() -> Operators.of(first), () -> rows));
    } catch (Exception e) {
      if (!(e instanceof SparkThrowable)) {
        throw e;
      }
      return Pipeline.joined(fallback.iterator(split, context));
    }
  }
}
