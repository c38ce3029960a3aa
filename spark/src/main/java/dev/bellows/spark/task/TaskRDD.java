package dev.bellows.spark.task;

import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;

/** Runs a task over each of its parent's partitions. */
final class TaskRDD<I, O> extends RDD<O> {
  private static final long serialVersionUID = 1;

  private final Pipeline.Task<I, O> task;
  private final @Nullable SQLMetric spilled;
  private final boolean orderSensitive;

  TaskRDD(
      RDD<I> input, Pipeline.Task<I, O> task, @Nullable SQLMetric spilled, boolean orderSensitive) {
    super(input, Pipeline.tag());
    this.task = task;
    this.spilled = spilled;
    this.orderSensitive = orderSensitive;
  }

  @Override
  public Partition[] getPartitions() {
    return input().partitions();
  }

  @Override
  public scala.collection.Iterator<O> compute(Partition split, TaskContext context) {
    return task.run(
        input().iterator(split, context), Pipeline.scope(context, split.index(), spilled));
  }

  @Override
  public Enumeration.Value getOutputDeterministicLevel() {
    return orderSensitive
            && input().outputDeterministicLevel().equals(DeterministicLevel.UNORDERED())
        ? DeterministicLevel.INDETERMINATE()
        : super.getOutputDeterministicLevel();
  }

  private RDD<I> input() {
    return firstParent(Pipeline.tag());
  }
}
