package dev.bellows.spark.operator;

import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.join.SharedBuildRows;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;

/**
 * A nested loop whose broadcast rows come out by themselves. As in Spark, a first job learns which
 * of them match, and one further partition gives them.
 */
record BuildKeepingJoin(BroadcastJoinStep step) implements Serializable {
  RDD<Operator> run(RDD<Operator> probe) {
    BitSet matched = new BitSet();
    Pipeline.collect(probe, this::matchedBy)
        .forEach(parts -> matched.or(BitSet.valueOf(parts.get(0))));
    SparkContext context = probe.context();
    RDD<Operator> alone =
        Pipeline.map(
            Pipeline.atLeastOnePartition(context.emptyRDD(Pipeline.<Operator>tag())),
            (none, scope) -> rowsUnder(step.plan(), scope).alone(matched));
    if (!step.plan().kind().givesPairs) {
      return alone;
    }
    RDD<Operator> pairs =
        Pipeline.map(probe, (rows, scope) -> rowsUnder(step.plan(), scope).matches(rows));
    return context.union(Scala.seq(List.of(pairs, alone)), Pipeline.tag());
  }

  /** Spark tests every pair, and with no condition reads just one row. */
  private List<byte[]> matchedBy(Operator probe, TaskScope scope) {
    JoinPlan plan = step.plan();
    JoinPlan marking =
        new JoinPlan(
            step.buildLeft() ? JoinKind.LEFT_OUTER : JoinKind.RIGHT_OUTER,
            plan.left(),
            plan.right(),
            plan.conditions(),
            new int[0]);
    Operator rows =
        plan.conditions().isEmpty() ? Operators.limit(Offload.readCautiously(probe), 0, 1) : probe;
    return List.of(rowsUnder(marking, scope).matchedBy(rows).toByteArray());
  }

  private SharedBuildRows rowsUnder(JoinPlan plan, TaskScope scope) {
    return new SharedBuildRows(step.table(scope), plan, step.buildLeft(), scope);
  }
}
