package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.spark.aggregate.AggregateLogic;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.ScanLogic;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.types.DoubleType;

/** Facts about plans, seen through query stages and our own nodes. */
public final class Plans {
  private Plans() {}

  static boolean isExchange(SparkPlan plan) {
    return plan instanceof ShuffleExchangeExec
        || plan instanceof BroadcastExchangeExec
        || plan instanceof ExchangeQueryStageExec;
  }

  /** The scans that are not yet in a stage. */
  static List<FileSourceScanExec> scans(SparkPlan plan) {
    return Trees.collect(plan, FileSourceScanExec.class);
  }

  static long bytes(FileSourceScanExec scan) {
    return scan.relation().sizeInBytes();
  }

  /** Whether the plan drops rows for more than having nulls, so that its keys may be few. */
  static boolean isSelective(SparkPlan plan) {
    return anyNode(plan, Plans::dropsRows);
  }

  /** Whether the plan gives the same keys if Spark has to run it again. */
  static boolean isRepeatable(SparkPlan plan) {
    return !anyNode(plan, node -> !isRepeatableOperator(stockOf(node)));
  }

  /**
   * Whether a task of this stage, run again on the same input, sends each key's rows the same way.
   * A partial aggregate's buffers may differ, but any attempt's will do.
   */
  public static boolean isStageRepeatable(SparkPlan top) {
    SparkPlan stock = stockOf(top);
    boolean partial =
        stock instanceof BaseAggregateExec aggregate
            && aggregate.requiredChildDistributionExpressions().isEmpty()
            && !Trees.anyExpression(stock, part -> !part.deterministic());
    return partial
        ? top.children().forall(Plans::isRepeatableToExchanges)
        : isRepeatableToExchanges(top);
  }

  private static boolean isRepeatableToExchanges(SparkPlan plan) {
    return Exchanges.unwrap(plan) instanceof Exchange
        || (isRepeatableOperator(stockOf(plan))
            && plan.children().forall(Plans::isRepeatableToExchanges));
  }

  static boolean dropsRows(SparkPlan node) {
    if (node instanceof BellowsExec ours
        && ours.logic() instanceof ScanLogic scan
        && !scan.joinFilters().isEmpty()) {
      return true;
    }
    SparkPlan stock = stockOf(node);
    if (stock instanceof FilterExec filter) {
      return !Conjuncts.split(filter.condition()).stream().allMatch(IsNotNull.class::isInstance);
    }
    return stock instanceof LocalTableScanExec
        || (stock instanceof FileSourceScanExec scan
            && scan.partitionFilters().exists(test -> !(test instanceof IsNotNull)));
  }

  private static boolean isRepeatableOperator(SparkPlan node) {
    if (node instanceof BaseAggregateExec aggregate) {
      // Functions such as first(), and sums of doubles, depend on the order of rows.
      return AggregateLogic.ignoresOrder(aggregate)
          && !Trees.anyExpression(node, part -> !part.deterministic() || isFloatingAggregate(part));
    }
    boolean known =
        node instanceof FileSourceScanExec
            || node instanceof LocalTableScanExec
            || node instanceof RangeExec
            || node instanceof FilterExec
            || node instanceof ProjectExec
            || node instanceof BaseJoinExec
            || node instanceof SortExec
            || node instanceof UnionExec
            || node instanceof GenerateExec
            || node instanceof ExpandExec
            || node instanceof Exchange
            || node instanceof AQEShuffleReadExec
            || node instanceof WholeStageCodegenExec
            || node instanceof InputAdapter
            || node instanceof ColumnarToRowExec;
    return known && !Trees.anyExpression(node, part -> !part.deterministic());
  }

  private static boolean isFloatingAggregate(
      org.apache.spark.sql.catalyst.expressions.Expression part) {
    return part instanceof AggregateFunction && part.dataType() instanceof DoubleType;
  }

  private static SparkPlan stockOf(SparkPlan node) {
    return node instanceof BellowsExec ours ? ours.logic().stock() : node;
  }

  private static boolean anyNode(SparkPlan plan, Predicate<SparkPlan> test) {
    SparkPlan node = Exchanges.unwrap(plan);
    return test.test(node) || node.children().exists(child -> anyNode(child, test));
  }
}
