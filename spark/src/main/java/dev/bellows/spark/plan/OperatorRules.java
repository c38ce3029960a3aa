package dev.bellows.spark.plan;

import dev.bellows.spark.aggregate.AggregateLogic;
import dev.bellows.spark.exchange.BroadcastExchangeLogic;
import dev.bellows.spark.exchange.ShuffleExchangeLogic;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.BroadcastJoinLogic;
import dev.bellows.spark.operator.CartesianLogic;
import dev.bellows.spark.operator.CoalesceLogic;
import dev.bellows.spark.operator.ExpandLogic;
import dev.bellows.spark.operator.FilterLogic;
import dev.bellows.spark.operator.GenerateLogic;
import dev.bellows.spark.operator.JoinLayout;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.operator.LimitLogic;
import dev.bellows.spark.operator.LocalTableLogic;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.operator.ProjectLogic;
import dev.bellows.spark.operator.RangeLogic;
import dev.bellows.spark.operator.SampleLogic;
import dev.bellows.spark.operator.ScanLogic;
import dev.bellows.spark.operator.ShuffledJoinLogic;
import dev.bellows.spark.operator.SortLogic;
import dev.bellows.spark.operator.TopLogic;
import dev.bellows.spark.operator.UnionLogic;
import dev.bellows.spark.scan.DeltaFormat;
import dev.bellows.spark.window.GroupLimitLogic;
import dev.bellows.spark.window.WindowLogic;
import dev.bellows.spark.write.WriteFilesLogic;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Each of Spark's operators that has a twin: when that can stand in, and how it is made. */
public final class OperatorRules {
  private static final String ROWS_IN = "its input is rows, and columns would not pay";

  /**
   * One operator. Its children have been converted already.
   *
   * @param onGpu whether a card can do its work
   * @param limits what stays Spark's, for the manual
   */
  public record Rule<T extends SparkPlan>(
      Class<T> type,
      boolean onGpu,
      String limits,
      Function<T, Optional<String>> obstacle,
      Function<T, SparkPlan> twin) {
    Optional<String> obstacleTo(SparkPlan plan) {
      return obstacle.apply(type.cast(plan));
    }

    SparkPlan twinOf(SparkPlan plan) {
      return twin.apply(type.cast(plan));
    }
  }

  private static final String OVER_ROWS = "over Spark's rows";
  private static final String KEYS = "keys that hold maps, variants or collated strings";

  public static final List<Rule<?>> ALL =
      List.of(
          new Rule<>(
              FileSourceScanExec.class,
              true,
              "formats other than Parquet",
              OperatorRules::scanObstacle,
              scan -> new ScanLogic(scan, List.of()).toNode()),
          operator(
              RangeExec.class,
              false,
              "where its rows are only counted up or returned",
              RangeLogic::obstacle,
              RangeLogic::new),
          operator(
              LocalTableScanExec.class,
              false,
              "the same",
              table -> Optional.empty(),
              LocalTableLogic::new),
          operator(
              FilterExec.class,
              true,
              OVER_ROWS + ", unless it parses text",
              OperatorRules::computingObstacle,
              FilterLogic::new),
          operator(
              ProjectExec.class,
              true,
              OVER_ROWS + ", unless it parses text",
              OperatorRules::computingObstacle,
              ProjectLogic::new),
          operator(
              HashAggregateExec.class,
              true,
              KEYS + "; with no keys, " + OVER_ROWS + " or of a function that is Spark's",
              OperatorRules::hashAggregateObstacle,
              AggregateLogic::new),
          operator(
              ObjectHashAggregateExec.class,
              false,
              KEYS,
              AggregateLogic::obstacle,
              AggregateLogic::new),
          operator(
              SortAggregateExec.class,
              true,
              KEYS,
              AggregateLogic::obstacle,
              OperatorRules::sortAggregate),
          operator(
              ShuffledHashJoinExec.class,
              true,
              KEYS + "; a scalar subquery's single-row join. It also replaces sort-merge joins",
              JoinLayout::obstacle,
              ShuffledJoinLogic::new),
          operator(
              BroadcastHashJoinExec.class,
              true,
              "the same; " + OVER_ROWS,
              OperatorRules::broadcastJoinObstacle,
              BroadcastJoinLogic::new),
          operator(
              BroadcastNestedLoopJoinExec.class,
              true,
              "the same",
              OperatorRules::broadcastJoinObstacle,
              BroadcastJoinLogic::new),
          operator(
              CartesianProductExec.class,
              false,
              OVER_ROWS,
              OperatorRules::overColumns,
              CartesianLogic::new),
          operator(
              SortExec.class,
              true,
              KEYS + "; SORT BY with a later key that may fail",
              SortLogic::obstacle,
              SortLogic::new),
          operator(
              TakeOrderedAndProjectExec.class,
              true,
              KEYS,
              top -> Keys.orderObstacle(top.sortOrder()),
              TopLogic::new),
          operator(
              WindowExec.class,
              false,
              "aggregates other than count, sum, avg, min, max, first and last; " + KEYS,
              window -> WindowLogic.obstacle(window).or(() -> overColumns(window)),
              WindowLogic::new),
          operator(
              WindowGroupLimitExec.class,
              false,
              KEYS,
              limit -> GroupLimitLogic.obstacle(limit).or(() -> overColumns(limit)),
              GroupLimitLogic::new),
          operator(
              ExpandExec.class,
              false,
              "other than for grouping sets and DISTINCT",
              expand -> ExpandLogic.obstacle(expand).or(() -> overColumns(expand)),
              ExpandLogic::new),
          operator(
              GenerateExec.class,
              false,
              "generators other than explode, posexplode, inline, stack and json_tuple; "
                  + OVER_ROWS,
              generate -> GenerateLogic.obstacle(generate).or(() -> overColumns(generate)),
              GenerateLogic::new),
          operator(
              SampleExec.class, false, OVER_ROWS, OperatorRules::overColumns, SampleLogic::new),
          operator(
              CoalesceExec.class, false, OVER_ROWS, OperatorRules::overColumns, CoalesceLogic::new),
          operator(
              LocalLimitExec.class, false, OVER_ROWS, OperatorRules::overColumns, LimitLogic::new),
          operator(
              GlobalLimitExec.class,
              false,
              OVER_ROWS + "; a query's last LIMIT",
              OperatorRules::overColumns,
              LimitLogic::new),
          operator(UnionExec.class, false, OVER_ROWS, OperatorRules::overColumns, UnionLogic::new),
          new Rule<>(
              ShuffleExchangeExec.class,
              true,
              "ranges of " + KEYS,
              ShuffleExchangeLogic::obstacle,
              shuffle -> new ShuffleExchangeLogic(shuffle).toNode()),
          new Rule<>(
              BroadcastExchangeExec.class,
              true,
              "",
              broadcast -> Optional.empty(),
              broadcast -> new BroadcastExchangeLogic(broadcast).toNode()),
          new Rule<>(
              WriteFilesExec.class,
              false,
              "formats other than Parquet; see [parquet.md](parquet.md#writing)",
              WriteFilesLogic::obstacle,
              write -> new WriteFilesLogic(write).toNode()));

  private OperatorRules() {}

  private static <T extends SparkPlan> Rule<T> operator(
      Class<T> type,
      boolean onGpu,
      String limits,
      Function<T, Optional<String>> obstacle,
      Function<T, OperatorLogic<?>> logic) {
    return new Rule<>(type, onGpu, limits, obstacle, plan -> logic.apply(plan).toNode());
  }

  static Optional<Rule<?>> of(SparkPlan plan) {
    return ALL.stream().filter(rule -> rule.type == plan.getClass()).findFirst();
  }

  /** By the name that a plan shows, which says nothing of a node's types and expressions. */
  public static boolean hasTwin(String nodeName) {
    String name = nodeName.replaceFirst("[ (].*", "");
    return nodeName.startsWith("Scan parquet")
        || name.matches("Exchange|SortMergeJoin|InMemoryTableScan|Bellows.*")
        || ALL.stream().anyMatch(rule -> rule.type.getSimpleName().equals(name + "Exec"));
  }

  /** A table format's subclass may rename columns or hide deleted rows. */
  private static Optional<String> scanObstacle(FileSourceScanExec scan) {
    return unless(
        scan.relation().fileFormat().getClass() == ParquetFileFormat.class
            || DeltaFormat.isPlainParquet(scan),
        "the format is " + scan.relation().fileFormat());
  }

  private static Optional<String> overColumns(SparkPlan plan) {
    return unless(plan.children().exists(Support::givesColumns), ROWS_IN);
  }

  private static Optional<String> computingObstacle(SparkPlan plan) {
    return Trees.anyExpression(plan, Formulas::isSlowInSpark)
        ? Optional.empty()
        : overColumns(plan);
  }

  private static Optional<String> hashAggregateObstacle(HashAggregateExec aggregate) {
    return AggregateLogic.obstacle(aggregate)
        .or(
            () ->
                unless(
                    aggregate.groupingExpressions().nonEmpty() || !isSparkCode(aggregate.child()),
                    ROWS_IN));
  }

  /** A sort by more than the keys is the user's, and decides what first() and its kin give. */
  private static OperatorLogic<?> sortAggregate(SortAggregateExec aggregate) {
    boolean needsNoSort =
        AggregateLogic.ignoresOrder(aggregate)
            || (aggregate.groupingExpressions().nonEmpty()
                && aggregate.child().outputOrdering().size()
                    == aggregate.groupingExpressions().size());
    return new AggregateLogic(
        needsNoSort ? aggregate.mapChildren(Support::withoutSort) : aggregate);
  }

  private static Optional<String> broadcastJoinObstacle(BaseJoinExec join) {
    boolean buildsLeft = BroadcastJoinLogic.buildsLeft((SparkPlan) join);
    return JoinLayout.obstacle(join)
        .or(
            () ->
                unless(
                    Support.isOurs(buildsLeft ? join.left() : join.right()),
                    "its broadcast is Spark's"))
        .or(() -> unless(!isSparkCode(buildsLeft ? join.right() : join.left()), ROWS_IN));
  }

  /** Spark fuses an operator into the code that makes its input, and then no row is ever built. */
  private static boolean isSparkCode(SparkPlan input) {
    return input instanceof CodegenSupport generated
        && generated.supportCodegen()
        && !(input instanceof LocalTableScanExec);
  }

  private static Optional<String> unless(boolean fine, String obstacle) {
    return fine ? Optional.empty() : Optional.of(obstacle);
  }
}
