package dev.bellows.spark.plan;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.bridge.BellowsWriteExec;
import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.joinfilter.FilterTarget;
import dev.bellows.spark.joinfilter.JoinFilter;
import dev.bellows.spark.operator.ScanLogic;
import dev.bellows.spark.report.Coverage;
import dev.bellows.spark.window.GroupLimitLogic;
import dev.bellows.spark.window.GroupTopLogic;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.streaming.operators.stateful.StatefulOperator;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/** Swaps our nodes in for Spark's, from the leaves up. */
final class Converter {
  private static final Logger LOG = LoggerFactory.getLogger(Converter.class);

  /**
   * What the nodes above, in the same stage, make of a node's rows.
   *
   * @param asksFile one asks which file is being read, so no rows may be held back
   * @param wantsColumns the first that does more than compute on them gains from columns
   */
  private record Above(boolean asksFile, boolean wantsColumns) {
    static final Above NOTHING = new Above(false, false);

    Above with(SparkPlan node) {
      boolean asks =
          Trees.anyExpression(node, Converter::readsCurrentFile)
              || (asksFile && !(node instanceof Exchange));
      boolean keyless =
          node instanceof BaseAggregateExec aggregate && aggregate.groupingExpressions().isEmpty();
      return new Above(
          asks, computes(node) ? wantsColumns : !keyless && OperatorRules.of(node).isPresent());
    }
  }

  private final boolean explains;
  private final boolean streams;

  /** Why even the operators that we have must stay Spark's in this plan, if they must. */
  private final Optional<String> veto;

  Converter(SparkPlan root) {
    explains = Settings.enabled(root.conf()) && Settings.explain(root.conf());
    streams = root.exists(node -> node.logicalLink().exists(LogicalPlan::isStreaming));
    if (!Settings.enabled(root.conf())) {
      veto = Optional.of("Bellows is switched off");
    } else {
      boolean endless =
          streams && root.exists(node -> node.nodeName().matches(".*(Continuous|RealTime).*"));
      veto =
          endless ? Optional.of("the stream's rows must not wait for a batch") : Optional.empty();
    }
  }

  /** Whether the plan may be changed beyond swapping its nodes. */
  boolean mayRewrite() {
    return veto.isEmpty() && !streams;
  }

  private static boolean readsCurrentFile(Expression part) {
    return part instanceof InputFileName
        || part instanceof InputFileBlockStart
        || part instanceof InputFileBlockLength;
  }

  private static boolean computes(SparkPlan node) {
    return node instanceof ProjectExec || node instanceof FilterExec;
  }

  SparkPlan convert(SparkPlan plan) {
    return convert(plan, Above.NOTHING);
  }

  private SparkPlan convert(SparkPlan plan, Above above) {
    if (plan instanceof BellowsMarkerExec marked
        && marked.marker() instanceof FilterTarget target) {
      return replace(marked.children().head(), above, target.filters());
    }
    if (plan instanceof BellowsMarkerExec marked) {
      SparkPlan exchange = convert(marked.children().head(), above);
      return Support.isOurs(exchange)
          ? marked.marker().rebuild(Scala.seq(List.of(exchange)))
          : exchange;
    }
    if (Support.isOurs(plan)
        || plan instanceof QueryStageExec
        || plan instanceof AQEShuffleReadExec) {
      return plan;
    }
    Above inner = above.with(plan);
    return replace(
        plan.mapChildren(
            child ->
                plan instanceof ShuffleExchangeExec
                    ? convertUnordered(child, inner)
                    : convert(child, inner)),
        above,
        List.of());
  }

  /** A shuffle keeps no order, so its input needs no sort that is only there to keep a promise. */
  private SparkPlan convertUnordered(SparkPlan plan, Above above) {
    SparkPlan converted = convert(plan, above);
    if (converted instanceof BellowsExec ours
        && ours.logic() instanceof GroupLimitLogic limit
        && Support.isOurSort(limit.stock().child())
        && GroupTopLogic.suits(limit.stock())) {
      SparkPlan unsorted =
          new GroupTopLogic((WindowGroupLimitExec) limit.stock().mapChildren(Support::withoutSort))
              .toNode();
      unsorted.copyTagsFrom(plan);
      return unsorted;
    }
    return plan instanceof SortExec ? converted : Support.withoutSort(converted);
  }

  private SparkPlan replace(SparkPlan plan, Above above, List<JoinFilter> joinFilters) {
    // Spark's shuffled hash join cannot spill, and this one may have been planned for ours.
    boolean exempt =
        plan instanceof ShuffledHashJoinExec && plan.getTagValue(HashJoinStrategy.OURS).isDefined();
    Optional<String> obstacle =
        veto.or(() -> obstacleInPlace(plan, above))
            .filter(reason -> !exempt)
            .or(() -> Support.obstacle(plan));
    if (obstacle.isPresent()) {
      Coverage.note(plan, obstacle.get());
      if (explains) {
        LOG.warn("{} stays Spark's: {}", plan.nodeName(), obstacle.get());
      }
      return plan;
    }
    SparkPlan ours =
        plan instanceof FileSourceScanExec scan
            ? new ScanLogic(scan, joinFilters).toNode()
            : OperatorRules.of(plan).orElseThrow().twinOf(plan);
    ours.copyTagsFrom(plan);
    if (above.asksFile && !(plan instanceof Exchange)) {
      Placement.keepOnCpu(ours);
    }
    return keepOrder(ours, plan.outputOrdering(), above);
  }

  private Optional<String> obstacleInPlace(SparkPlan plan, Above above) {
    boolean asksFile = above.asksFile || Trees.anyExpression(plan, Converter::readsCurrentFile);
    boolean keepsPace =
        plan instanceof FileSourceScanExec
            || plan instanceof Exchange
            || (computes(plan) && plan.children().forall(Support::givesColumns));
    if (asksFile && !keepsPace) {
      return Optional.of("the query asks which file a row is from");
    } else if (streams && plan.exists(StatefulOperator.class::isInstance)) {
      return Optional.of("it reads a stream's state");
    }
    return (plan instanceof RangeExec || plan instanceof LocalTableScanExec) && !above.wantsColumns
        ? Optional.of("nothing above it gains from columns")
        : Optional.empty();
  }

  /** Spark has dropped any sort that its own node's order made needless, so we owe that order. */
  private SparkPlan keepOrder(SparkPlan ours, Seq<SortOrder> promised, Above above) {
    if (promised.isEmpty()
        || ours.outputOrdering().nonEmpty()
        || ours instanceof BellowsWriteExec) {
      return ours;
    }
    return replace(new SortExec(promised, false, ours, 0), above, List.of());
  }
}
