package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.task.Pipeline;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Limits each partition. A global limit has only one. */
public final class LimitLogic extends OperatorLogic<SparkPlan> {
  private static final long serialVersionUID = 1;

  private final long offset;
  private final long end;

  public LimitLogic(LocalLimitExec stock) {
    super("LocalLimit", stock);
    offset = 0;
    end = stock.limit();
  }

  public LimitLogic(GlobalLimitExec stock) {
    super("GlobalLimit", stock);
    offset = stock.offset();
    end = stock.limit() < 0 ? Long.MAX_VALUE : stock.limit();
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, SparkPlan plan, int[] wanted) {
    return limit(Inputs.batches(node.children().head(), wanted), offset, end);
  }

  private static RDD<Operator> limit(RDD<Operator> rows, long offset, long end) {
    return Pipeline.map(
        rows, (input, scope) -> Operators.limit(Offload.readCautiously(input), offset, end));
  }
}
