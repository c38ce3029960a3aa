package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.RangeExec;
import org.jspecify.annotations.Nullable;

/** Counts, in the slices that Spark would. */
public final class RangeLogic extends OperatorLogic<RangeExec> {
  private static final long serialVersionUID = 1;

  public RangeLogic(RangeExec stock) {
    super("Range", stock);
  }

  public static Optional<String> obstacle(RangeExec range) {
    return range.isEmptyRange() || !range.numElements().isValidLong()
        ? Optional.of("it is empty or endless")
        : Optional.empty();
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, RangeExec plan, int[] wanted) {
    Slicing slicing =
        new Slicing(plan.start(), plan.step(), plan.numElements().bigInteger(), plan.numSlices());
    RDD<Object> slices =
        node.sparkContext().parallelize(Scala.seq(List.of()), plan.numSlices(), Pipeline.tag());
    return Pipeline.transform(
        slices,
        null,
        false,
        (none, scope) -> Scala.single(Operators.select(slicing.open(scope), wanted)));
  }

  private record Slicing(long start, long step, BigInteger count, int slices)
      implements Serializable {
    Operator open(TaskScope scope) {
      long end = firstOf(scope.partitionIndex() + 1L);
      long[] words = new long[Batch.MAX_ROWS];
      Column[] columns = {Column.ofNumbers(Type.INT64, words, null)};
      return new Operator() {
        private long next = firstOf(scope.partitionIndex());

        @Override
        public @Nullable Batch next() {
          scope.checkCancelled();
          int rows = (int) Math.min(words.length, end - next);
          long value = start + next * step;
          for (int row = 0; row < rows; row++, value += step) {
            words[row] = value;
          }
          next += rows;
          TaskContext.get().taskMetrics().inputMetrics().incRecordsRead(rows);
          return rows == 0 ? null : new Batch(columns, rows);
        }
      };
    }

    private long firstOf(long slice) {
      return count
          .multiply(BigInteger.valueOf(slice))
          .divide(BigInteger.valueOf(slices))
          .longValue();
    }
  }
}
