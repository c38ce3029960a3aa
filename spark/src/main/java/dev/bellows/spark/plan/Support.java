package dev.bellows.spark.plan;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.exchange.ShuffleExchangeLogic;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.AggregateLogic;
import dev.bellows.spark.operator.BroadcastJoinLogic;
import dev.bellows.spark.operator.JoinLayout;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.row.Layout;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Decides which of Spark's operators can be ours. An obstacle is a reason that the user reads. */
final class Support {
  private static final String ROWS_IN = "its input is rows, and columns would not pay";

  private Support() {}

  /** The node's children have been converted already. */
  static Optional<String> obstacle(SparkPlan plan) {
    return uncarried(plan).or(() -> specificObstacle(plan));
  }

  static Optional<String> obstacleToJoin(BaseJoinExec join) {
    return uncarried((SparkPlan) join).or(() -> JoinLayout.obstacle(join));
  }

  private static Optional<String> specificObstacle(SparkPlan plan) {
    if (plan instanceof FileSourceScanExec scan) {
      return scanObstacle(scan);
    }
    if (plan instanceof HashAggregateExec || plan instanceof SortAggregateExec) {
      BaseAggregateExec aggregate = (BaseAggregateExec) plan;
      boolean fused = plan instanceof HashAggregateExec && isSparkCode(aggregate.child());
      return AggregateLogic.obstacle(aggregate).or(() -> unless(!fused, ROWS_IN));
    }
    if (plan instanceof ShuffledHashJoinExec join) {
      return JoinLayout.obstacle(join);
    }
    if (plan instanceof BroadcastHashJoinExec join) {
      boolean buildsLeft = BroadcastJoinLogic.buildsLeft(join);
      return JoinLayout.obstacle(join)
          .or(
              () ->
                  unless(
                      isOurs(buildsLeft ? join.left() : join.right()), "its broadcast is Spark's"))
          .or(() -> unless(!isSparkCode(buildsLeft ? join.right() : join.left()), ROWS_IN));
    }
    if (plan instanceof SortMergeJoinExec join) {
      return JoinLayout.obstacle(join).or(() -> Optional.of("it was planned as a merge"));
    }
    if (plan instanceof SortExec sort) {
      return Keys.obstacle(Scala.list(sort.sortOrder()));
    }
    if (plan instanceof TakeOrderedAndProjectExec top) {
      return Keys.obstacle(Scala.list(top.sortOrder()));
    }
    if (plan instanceof ShuffleExchangeExec exchange) {
      return ShuffleExchangeLogic.obstacle(exchange);
    }
    if (plan instanceof BroadcastExchangeExec) {
      return Optional.empty();
    }
    if (plan instanceof FilterExec
        || plan instanceof ProjectExec
        || plan instanceof LocalLimitExec
        || plan instanceof GlobalLimitExec
        || plan instanceof UnionExec) {
      return unless(plan.children().exists(Support::isOurs), ROWS_IN);
    }
    return Optional.of("Bellows has no such operator");
  }

  private static Optional<String> scanObstacle(FileSourceScanExec scan) {
    if (scan.relation().fileFormat().getClass() != ParquetFileFormat.class) {
      return Optional.of("the format is " + scan.relation().fileFormat());
    }
    int columns = scan.requiredSchema().size() + scan.relation().partitionSchema().size();
    return unless(scan.output().size() == columns, "it reads the files' metadata columns");
  }

  private static Optional<String> uncarried(SparkPlan plan) {
    return Stream.concat(Stream.of(plan), Trees.children(plan).stream())
        .flatMap(node -> Trees.output(node).stream())
        .filter(column -> !Layout.canCarry(column.dataType()))
        .map(column -> "the column " + column + " has the type " + column.dataType().sql())
        .findFirst();
  }

  /** Spark fuses an operator into the code that makes its input, and then no row is ever built. */
  private static boolean isSparkCode(SparkPlan input) {
    return input instanceof CodegenSupport generated
        && generated.supportCodegen()
        && !(input instanceof LocalTableScanExec);
  }

  static boolean isOurs(SparkPlan plan) {
    SparkPlan source =
        Exchanges.unwrap(plan instanceof AQEShuffleReadExec read ? read.child() : plan);
    return source instanceof BellowsExec
        || source instanceof BellowsShuffleExchangeExec
        || source instanceof BellowsBroadcastExchangeExec;
  }

  private static Optional<String> unless(boolean fine, String obstacle) {
    return fine ? Optional.empty() : Optional.of(obstacle);
  }
}
