package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.Makers;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.JoinLayout;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.collection.immutable.Seq;

/**
 * Ends a stage after an aggregate whose groups are filtered and then joined. Left in the join's own
 * stage, those groups are known too late to filter the other side, however few they are.
 */
final class AggregateSources {
  private AggregateSources() {}

  static SparkPlan separate(SparkPlan plan, long minScanBytes) {
    SparkPlan node = plan.mapChildren(child -> separate(child, minScanBytes));
    if (!(node instanceof ShuffledHashJoinExec join) || JoinLayout.obstacle(join).isPresent()) {
      return node;
    }
    JoinKind kind = JoinLayout.kindOf(join).orElseThrow();
    List<SparkPlan> sides = Trees.children(join);
    if (Lineage.rightPrunesLeft(kind) && canFilter(join.left(), join.leftKeys(), minScanBytes)) {
      sides.set(1, staged(join.right()));
    }
    if (Lineage.leftPrunesRight(kind) && canFilter(join.right(), join.rightKeys(), minScanBytes)) {
      sides.set(0, staged(join.left()));
    }
    return join.withNewChildren(Scala.seq(sides));
  }

  private static boolean canFilter(
      SparkPlan side,
      Seq<org.apache.spark.sql.catalyst.expressions.Expression> keys,
      long minScanBytes) {
    return Scala.list(keys).stream()
        .flatMap(key -> Lineage.targets(side, key).stream())
        .anyMatch(target -> Plans.bytes((FileSourceScanExec) target.node()) >= minScanBytes);
  }

  /** The shuffle keeps the partitioning, so the plan around it stays valid. */
  private static SparkPlan staged(SparkPlan side) {
    SparkPlan below = side instanceof ProjectExec project ? project.child() : side;
    if (below instanceof FilterExec filter
        && Plans.dropsRows(filter)
        && filter.child() instanceof HashAggregateExec
        && side.outputPartitioning() instanceof HashPartitioning partitioning
        && Plans.isRepeatable(side)) {
      return Makers.shuffle(partitioning, side);
    }
    return side;
  }
}
