package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.exchange.BlockBroadcast;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.task.Pipeline;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;

/** Joins each partition with a broadcast table. */
public final class BroadcastJoinLogic extends OperatorLogic<SparkPlan> {
  private static final long serialVersionUID = 1;
  private static final AtomicLong NEXT_ID = new AtomicLong();

  /** The stock node is a hash join or a nested loop. */
  public BroadcastJoinLogic(SparkPlan stock) {
    super(stock.nodeName(), stock, SPILL_SIZE, PLACEMENT);
  }

  public static boolean buildsLeft(SparkPlan join) {
    BuildSide side =
        join instanceof BroadcastHashJoinExec hash
            ? hash.buildSide()
            : ((BroadcastNestedLoopJoinExec) join).buildSide();
    return side.equals(BuildLeft$.MODULE$);
  }

  /** Whether the broadcast side's rows come out by themselves, which no one task can tell. */
  private static boolean keepsBuildRows(BaseJoinExec join) {
    return JoinLayout.kindOf(join).orElseThrow().keep(buildsLeft((SparkPlan) join))
        != JoinKind.Keep.NONE;
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, SparkPlan join, int[] wanted) {
    boolean buildLeft = buildsLeft(join);
    JoinLayout layout = JoinLayout.of((BaseJoinExec) join, wanted);
    SparkPlan build = node.children().apply(buildLeft ? 0 : 1);
    SparkPlan stream = node.children().apply(buildLeft ? 1 : 0);
    BlockBroadcast table = (BlockBroadcast) Exchanges.runOf(build).orElseThrow();
    boolean maySpill =
        join.outputOrdering().isEmpty() && layout.plan().kind() != JoinKind.NULL_AWARE_ANTI;
    BroadcastJoinStep step =
        new BroadcastJoinStep(
            NEXT_ID.incrementAndGet(),
            table.blocks(),
            table.types(),
            Formulas.of(buildLeft ? layout.left() : layout.right(), Trees.output(build)),
            layout.plan(),
            buildLeft,
            maySpill ? table.memoryBytes() : 0);
    Optional<RDD<Operator>> settled =
        join instanceof BroadcastHashJoinExec
            ? withoutProbing(step, stream, wanted)
            : Optional.empty();
    if (settled.isPresent()) {
      return settled.get();
    }
    RDD<Operator> probe =
        Computation.over(node, stream).project(buildLeft ? layout.right() : layout.left());
    return keepsBuildRows((BaseJoinExec) join)
        ? new BuildKeepingJoin(step).run(probe)
        : Pipeline.offload(probe, Placement.of(node), node.longMetric(SPILL_SIZE), step);
  }

  /** Where the table alone decides, Spark reads the stream but never computes its keys. */
  private static Optional<RDD<Operator>> withoutProbing(
      BroadcastJoinStep step, SparkPlan stream, int[] wanted) {
    JoinKind kind = step.plan().kind();
    boolean empty = step.blocks().value().length == 0;
    if (empty && (kind == JoinKind.LEFT_ANTI || kind == JoinKind.NULL_AWARE_ANTI)) {
      return Optional.of(Inputs.batches(stream, wanted));
    }
    boolean givesNothing =
        kind == JoinKind.NULL_AWARE_ANTI
            ? step.hasNullKey()
            : empty && (kind == JoinKind.INNER || kind == JoinKind.LEFT_SEMI);
    return givesNothing
        ? Optional.of(
            Pipeline.map(
                Inputs.batches(stream, new int[0]), (rows, scope) -> Operators.discard(rows)))
        : Optional.empty();
  }
}
