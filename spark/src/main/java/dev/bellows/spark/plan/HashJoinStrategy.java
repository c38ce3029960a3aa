package dev.bellows.spark.plan;

import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStageStrategy;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.Seq;

/**
 * Plans a hash join where Spark would sort and merge. This has to happen before Spark places sorts,
 * or it would count on the merge's order and leave out the sorts above it.
 */
final class HashJoinStrategy extends SparkStrategy {
  /** Marks a join that was planned for us. */
  static final TreeNodeTag<Boolean> OURS = new TreeNodeTag<>("bellows.hashJoin");

  private final SparkSession session;

  HashJoinStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> plans = new ArrayList<>();
    if (plan instanceof Join
        && !plan.isStreaming()
        && Settings.enabled(session.sessionState().conf())
        && LogicalQueryStageStrategy.apply(plan).isEmpty()) {
      for (SparkPlan choice :
          Scala.list(session.sessionState().planner().JoinSelection().apply(plan))) {
        if (choice instanceof SortMergeJoinExec merge && Support.obstacleToJoin(merge).isEmpty()) {
          SparkPlan join = hashed(merge);
          join.setTagValue(OURS, true);
          plans.add(join);
        }
      }
    }
    return Scala.seq(plans);
  }

  private static SparkPlan hashed(SortMergeJoinExec merge) {
    return new ShuffledHashJoinExec(
        merge.leftKeys(),
        merge.rightKeys(),
        merge.joinType(),
        merge.joinType().equals(RightOuter$.MODULE$) ? BuildLeft$.MODULE$ : BuildRight$.MODULE$,
        merge.condition(),
        merge.left(),
        merge.right(),
        false);
  }
}
