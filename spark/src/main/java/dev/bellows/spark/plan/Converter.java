package dev.bellows.spark.plan;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.spark.Settings;
import dev.bellows.spark.exchange.BroadcastExchangeLogic;
import dev.bellows.spark.exchange.ShuffleExchangeLogic;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.joinfilter.FilterTarget;
import dev.bellows.spark.joinfilter.JoinFilter;
import dev.bellows.spark.operator.AggregateLogic;
import dev.bellows.spark.operator.BroadcastJoinLogic;
import dev.bellows.spark.operator.FilterLogic;
import dev.bellows.spark.operator.LimitLogic;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.operator.ProjectLogic;
import dev.bellows.spark.operator.ScanLogic;
import dev.bellows.spark.operator.ShuffledJoinLogic;
import dev.bellows.spark.operator.SortLogic;
import dev.bellows.spark.operator.TopLogic;
import dev.bellows.spark.operator.UnionLogic;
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
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/** Swaps our nodes in for Spark's, from the leaves up. */
final class Converter {
  private static final Logger LOG = LoggerFactory.getLogger(Converter.class);

  private final boolean explains;

  /** Why even the operators that we have must stay Spark's in this plan, if they must. */
  private final Optional<String> veto;

  Converter(SparkPlan root) {
    explains = Settings.enabled(root.conf()) && Settings.explain(root.conf());
    veto = vetoOf(root);
  }

  boolean isVetoed() {
    return veto.isPresent();
  }

  static Optional<String> vetoOf(SparkPlan root) {
    if (!Settings.enabled(root.conf())) {
      return Optional.of(Settings.ENABLED + " is false");
    }
    if (root.exists(node -> node.logicalLink().exists(LogicalPlan::isStreaming))) {
      return Optional.of("the query is streaming");
    }
    return root.exists(node -> Trees.anyExpression(node, Converter::readsCurrentFile))
        ? Optional.of("the query asks which file a row is from")
        : Optional.empty();
  }

  private static boolean readsCurrentFile(Expression part) {
    return part instanceof InputFileName
        || part instanceof InputFileBlockStart
        || part instanceof InputFileBlockLength;
  }

  SparkPlan convert(SparkPlan plan) {
    if (plan instanceof BellowsMarkerExec marked
        && marked.marker() instanceof FilterTarget target) {
      return replace(marked.children().head(), target.filters());
    }
    if (plan instanceof BellowsMarkerExec marked) {
      SparkPlan exchange = convert(marked.children().head());
      return Support.isOurs(exchange)
          ? marked.marker().rebuild(Scala.seq(List.of(exchange)))
          : exchange;
    }
    if (Support.isOurs(plan)
        || plan instanceof QueryStageExec
        || plan instanceof AQEShuffleReadExec) {
      return plan;
    }
    return replace(
        plan.mapChildren(
            plan instanceof ShuffleExchangeExec ? this::convertUnordered : this::convert),
        List.of());
  }

  /** A shuffle keeps no order, so its input needs no sort that is only there to keep a promise. */
  private SparkPlan convertUnordered(SparkPlan plan) {
    return plan instanceof SortExec ? convert(plan) : withoutSort(convert(plan));
  }

  private static SparkPlan withoutSort(SparkPlan plan) {
    return plan instanceof BellowsExec ours && ours.logic() instanceof SortLogic
        ? plan.children().head()
        : plan;
  }

  private SparkPlan replace(SparkPlan plan, List<JoinFilter> joinFilters) {
    // Spark's shuffled hash join cannot spill, and this one may have been planned for ours.
    boolean exempt =
        plan instanceof ShuffledHashJoinExec && plan.getTagValue(HashJoinStrategy.OURS).isDefined();
    Optional<String> obstacle = veto.filter(reason -> !exempt).or(() -> Support.obstacle(plan));
    if (obstacle.isPresent()) {
      if (explains) {
        LOG.warn("{} stays Spark's: {}", plan.nodeName(), obstacle.get());
      }
      return plan;
    }
    SparkPlan ours = nodeFor(plan, joinFilters);
    ours.copyTagsFrom(plan);
    return keepOrder(ours, plan.outputOrdering());
  }

  private static SparkPlan nodeFor(SparkPlan plan, List<JoinFilter> joinFilters) {
    if (plan instanceof ShuffleExchangeExec shuffle) {
      return new ShuffleExchangeLogic(shuffle).toNode();
    }
    if (plan instanceof BroadcastExchangeExec broadcast) {
      return new BroadcastExchangeLogic(broadcast).toNode();
    }
    return plan instanceof FileSourceScanExec scan
        ? new ScanLogic(scan, joinFilters).toNode()
        : logicFor(plan).toNode();
  }

  private static OperatorLogic<?> logicFor(SparkPlan plan) {
    if (plan instanceof FilterExec filter) {
      return new FilterLogic(filter);
    } else if (plan instanceof ProjectExec project) {
      return new ProjectLogic(project);
    } else if (plan instanceof ShuffledHashJoinExec join) {
      return new ShuffledJoinLogic(join);
    } else if (plan instanceof BroadcastHashJoinExec join) {
      return new BroadcastJoinLogic(join);
    } else if (plan instanceof SortExec sort) {
      return new SortLogic(sort);
    } else if (plan instanceof TakeOrderedAndProjectExec top) {
      return new TopLogic(top);
    } else if (plan instanceof LocalLimitExec limit) {
      return new LimitLogic(limit);
    } else if (plan instanceof GlobalLimitExec limit) {
      return new LimitLogic(limit);
    } else if (plan instanceof UnionExec union) {
      return new UnionLogic(union);
    }
    return new AggregateLogic(
        plan instanceof SortAggregateExec ? plan.mapChildren(Converter::withoutSort) : plan);
  }

  /** Spark has dropped any sort that its own node's order made needless, so we owe that order. */
  private SparkPlan keepOrder(SparkPlan ours, Seq<SortOrder> promised) {
    if (promised.isEmpty() || ours.outputOrdering().nonEmpty()) {
      return ours;
    }
    return replace(new SortExec(promised, false, ours, 0), List.of());
  }
}
