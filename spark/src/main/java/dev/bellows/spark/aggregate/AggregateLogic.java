package dev.bellows.spark.aggregate;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.aggregate.SumOverflowException;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.operator.OperatorLogic;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Computes the keys and arguments, reduces them, and computes the results from the reductions. */
public final class AggregateLogic extends OperatorLogic<SparkPlan> {
  private static final long serialVersionUID = 1;

  /** The stock node is a hash, object hash or sort aggregate. */
  public AggregateLogic(SparkPlan stock) {
    super("HashAggregate", stock, SPILL_SIZE, PLACEMENT);
  }

  public static Optional<String> obstacle(BaseAggregateExec plan) {
    if (plan.groupingExpressions().nonEmpty()) {
      return Keys.obstacle(Trees.expressions(plan.groupingExpressions()));
    }
    // With no keys to hash, Spark's generated loop is faster than its functions are in ours.
    boolean generated = plan instanceof HashAggregateExec hash && hash.supportCodegen();
    boolean checksEachStep = plan instanceof HashAggregateExec hash && !Trees.isGenerated(hash);
    return Scala.list(plan.aggregateExpressions()).stream()
        .filter(
            one ->
                AggregateBuffers.mayOutgrowItsBuffer(one.aggregateFunction())
                    || (checksEachStep
                        && AggregateBuffers.mayOverflowOnItsWay(one.aggregateFunction()))
                    || (generated && HostedFunctions.updatesThroughSpark(one)))
        .map(one -> "the aggregate " + one + " is not ours without keys")
        .findFirst();
  }

  /** Apart from the rounding of floating sums. */
  public static boolean ignoresOrder(BaseAggregateExec plan) {
    return Keys.obstacle(Trees.expressions(plan.groupingExpressions())).isEmpty()
        && plan.aggregateExpressions()
            .forall(one -> AggregateBuffers.isReducible(one.aggregateFunction()));
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(List.of());
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, SparkPlan resolved, int[] wanted) {
    BaseAggregateExec plan = (BaseAggregateExec) resolved;
    List<Expression> keys = Trees.expressions(plan.groupingExpressions());
    AggregateBuffers buffers = new AggregateBuffers(keys, plan instanceof HashAggregateExec);
    List<Attribute> reduced = new ArrayList<>();
    Scala.list(plan.groupingExpressions()).forEach(key -> reduced.add(key.toAttribute()));
    HostedFunctions hosted = new HostedFunctions(buffers.inputs);
    List<Expression> results = Trees.pick(results(plan, reduced, buffers, hosted), wanted);
    reduced.addAll(buffers.results);
    reduced.addAll(hosted.results);

    AggregatePlan grouping =
        new AggregatePlan(
            Layout.typesOf(Layout.dataTypes(keys)), buffers.reductions, hosted.functions);
    boolean partial =
        plan.requiredChildDistributionExpressions().isEmpty() && !givesFinalValues(plan);
    ComputeStage.Errors errors = errorsOf(firstExactSum(plan));
    SQLMetric spilled = node.longMetric(SPILL_SIZE);
    RDD<Operator> groups =
        GroupingSets.below(node, buffers.inputs, keys.size())
            .filter(sets -> partial)
            .flatMap(sets -> sets.run(node, grouping, errors, spilled))
            .orElseGet(
                () ->
                    Computation.of(node, Scala.list(plan.inputAttributes()))
                        .run(buffers.inputs, grouping, partial, errors, spilled));
    return Computation.finish(node, groups, results, reduced);
  }

  private static ComputeStage.Errors errorsOf(@Nullable Sum exactSum) {
    return exactSum == null ? ComputeStage.Errors.NONE : rows -> withSparkErrors(rows, exactSum);
  }

  private static boolean givesFinalValues(BaseAggregateExec plan) {
    return plan.aggregateExpressions().exists(SparkAggregate::givesValue);
  }

  private static List<Expression> results(
      BaseAggregateExec plan,
      List<Attribute> keys,
      AggregateBuffers buffers,
      HostedFunctions hosted) {
    List<AggregateExpression> aggregates = Scala.list(plan.aggregateExpressions());
    if (!aggregates.isEmpty() && !givesFinalValues(plan)) {
      List<Expression> keysAndBuffers = new ArrayList<>(keys);
      aggregates.forEach(
          aggregate ->
              keysAndBuffers.addAll(
                  AggregateBuffers.isReducible(aggregate.aggregateFunction())
                      ? buffers.add(aggregate)
                      : hosted.add(aggregate)));
      return keysAndBuffers;
    }
    List<Expression> values = new ArrayList<>();
    for (AggregateExpression aggregate : aggregates) {
      values.add(
          AggregateBuffers.isReducible(aggregate.aggregateFunction())
              ? buffers.valueOf(aggregate)
              : hosted.add(aggregate).get(0));
    }
    List<Attribute> names = Scala.list(plan.aggregateAttributes());
    return Trees.expressions(plan.resultExpressions()).stream()
        .map(result -> Trees.substitute(Trees.withoutAlias(result), names, values))
        .toList();
  }

  private static @Nullable Sum firstExactSum(BaseAggregateExec plan) {
    for (AggregateExpression aggregate : Scala.list(plan.aggregateExpressions())) {
      if (aggregate.aggregateFunction() instanceof Sum sum
          && sum.dataType() instanceof LongType
          && sum.evalContext().evalMode().equals(EvalMode.ANSI())) {
        return sum;
      }
    }
    return null;
  }

  /** Has Spark do the addition that overflowed, so that the error is its own. */
  private static Operator withSparkErrors(Operator input, Sum sum) {
    return () -> {
      try {
        return input.next();
      } catch (SumOverflowException e) {
        Literal total = new Literal(e.total, DataTypes.LongType);
        Add addition = new Add(total, new Literal(e.addend, DataTypes.LongType), sum.evalContext());
        UnsafeProjection.create(addition).apply(InternalRow.empty());
        throw e;
      }
    };
  }
}
