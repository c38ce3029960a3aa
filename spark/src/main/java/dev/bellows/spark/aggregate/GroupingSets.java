package dev.bellows.spark.aggregate;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.aggregate.SetAggregate;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.ExpandLogic;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * A partial aggregate over grouping sets that reduces its rows before they are repeated: once by
 * all the sets' columns together, and then each set from those groups.
 *
 * @param keys for each set, its keys over the input
 * @param arguments what the reductions read, which is the same in every set
 */
record GroupingSets(BellowsExec expand, List<List<Expression>> keys, List<Expression> arguments) {
  /** The inputs are an aggregate's keys, and then its arguments. */
  static Optional<GroupingSets> below(SparkPlan aggregate, List<Expression> inputs, int keyCount) {
    if (!(aggregate.children().head() instanceof BellowsExec child
            && child.logic() instanceof ExpandLogic logic)
        || child.subqueryExpressions().nonEmpty()
        || !inputs.stream().allMatch(Expression::deterministic)) {
      return Optional.empty();
    }
    List<List<Expression>> sets =
        Scala.list(logic.stock().projections()).stream()
            .map(
                values ->
                    inputs.stream()
                        .map(
                            input ->
                                Trees.substitute(
                                    Trees.withoutAlias(input),
                                    Trees.output(child),
                                    Scala.list(values)))
                        .toList())
            .toList();
    List<Expression> arguments = sets.get(0).subList(keyCount, inputs.size());
    return sets.stream().allMatch(set -> set.subList(keyCount, inputs.size()).equals(arguments))
        ? Optional.of(
            new GroupingSets(
                child, sets.stream().map(set -> set.subList(0, keyCount)).toList(), arguments))
        : Optional.empty();
  }

  /** Empty if a reduction reads a key, as that differs between the sets. */
  Optional<RDD<Operator>> run(
      BellowsExec node, AggregatePlan plan, ComputeStage.Errors errors, SQLMetric spilled) {
    SparkPlan input = expand.children().head();
    List<Attribute> columns =
        Trees.pick(
            Trees.output(input),
            Inputs.referenced(Trees.output(input), keys.stream().flatMap(List::stream).toList()));
    int keyCount = plan.keyTypes().size();
    if (columns.isEmpty()
        || !plan.hosted().isEmpty()
        || plan.reductions().stream()
            .anyMatch(one -> one.kind() != Reduction.Kind.COUNT_ROWS && one.column() < keyCount)) {
      return Optional.empty();
    }
    List<Reduction> moved =
        plan.reductions().stream()
            .map(one -> one.reading(Math.max(0, one.column() - keyCount + columns.size())))
            .toList();
    AggregatePlan finest = new AggregatePlan(Layout.typesOf(Layout.dataTypes(columns)), moved);
    RDD<Operator> groups =
        Computation.of(node, input)
            .run(
                Stream.concat(columns.stream(), arguments.stream()).toList(),
                finest,
                true,
                errors,
                spilled);

    List<SetAggregate.Step> steps = keys.stream().map(set -> stepOf(set, columns, moved)).toList();
    List<Type> types = finest.resultTypes();
    SQLMetric repeated = expand.longMetric("numOutputRows");
    return Optional.of(
        Pipeline.map(
            groups,
            spilled,
            (rows, scope) ->
                errors.apply(SetAggregate.create(rows, types, steps, repeated::add, scope))));
  }

  /** Groups by the keys that are not constants, and puts the others in afterwards. */
  private static SetAggregate.Step stepOf(
      List<Expression> set, List<Attribute> columns, List<Reduction> reductions) {
    List<Expression> varying = set.stream().filter(key -> !key.foldable()).toList();
    List<Attribute> names =
        varying.stream().map(key -> Trees.newAttribute("key", key.dataType())).toList();
    List<Expression> outputs =
        set.stream().map(key -> key.foldable() ? key : names.get(varying.indexOf(key))).toList();
    return new SetAggregate.Step(
        withTotals(varying, columns, reductions),
        varying.containsAll(columns)
            ? null
            : new AggregatePlan(Layout.typesOf(Layout.dataTypes(varying)), reductions).merging(),
        withTotals(outputs, names, reductions));
  }

  /** The totals follow the columns. */
  private static List<Formula> withTotals(
      List<Expression> keys, List<Attribute> columns, List<Reduction> reductions) {
    Stream<Formula> totals =
        IntStream.range(0, reductions.size())
            .mapToObj(i -> Formula.column(columns.size() + i, reductions.get(i).type()));
    return Stream.concat(Formulas.of(keys, columns).stream(), totals).toList();
  }
}
