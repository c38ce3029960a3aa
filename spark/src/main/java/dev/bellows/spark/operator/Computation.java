package dev.bellows.spark.operator;

import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Plans a {@link ComputeStage} over a child, on the driver. */
public final class Computation {
  private final Placement placement;
  private final SparkPlan child;
  private final List<Attribute> attributes;
  private @Nullable FilterExec filter;

  /** {@code attributes} name the child's columns. */
  private Computation(Placement placement, SparkPlan child, List<Attribute> attributes) {
    this.placement = placement;
    this.child = child;
    this.attributes = attributes;
  }

  /** The work is the owner's own, and counts in its metrics. */
  public static Computation of(SparkPlan owner, List<Attribute> attributes) {
    return new Computation(Placement.of(owner), owner.children().head(), attributes);
  }

  /** The same, over a node further down. */
  public static Computation of(SparkPlan owner, SparkPlan input) {
    return new Computation(Placement.of(owner), input, Trees.output(input));
  }

  /** The work only prepares the owner's input. */
  public static Computation over(SparkPlan owner, SparkPlan child) {
    return new Computation(Placement.unmetered(owner), child, Trees.output(child));
  }

  Computation where(FilterExec test) {
    filter = test;
    return this;
  }

  public RDD<Operator> project(List<? extends Expression> outputs) {
    if (filter == null && areDistinctColumns(outputs)) {
      return Inputs.batches(child, outputs.stream().mapToInt(this::ordinalOf).toArray());
    }
    return run(outputs, null, false, ComputeStage.Errors.NONE, null);
  }

  public RDD<Operator> run(
      List<? extends Expression> outputs,
      @Nullable AggregatePlan aggregate,
      boolean partial,
      ComputeStage.Errors errors,
      @Nullable SQLMetric spilled) {
    List<Expression> used = new ArrayList<>(outputs);
    if (filter != null) {
      used.add(filter.condition());
    }
    int[] wanted = Inputs.referenced(attributes, used);
    List<Attribute> input = Trees.pick(attributes, wanted);
    List<Formula> conditions = filter == null ? List.of() : Conjuncts.ofFilter(filter, input);
    ComputeStage.Plan plan =
        new ComputeStage.Plan(
            wanted.length, conditions, Formulas.of(outputs, input), aggregate, partial, errors);
    return compute(Inputs.batches(child, wanted), placement, spilled, plan);
  }

  /** Projects rows that are no plan node's. */
  public static RDD<Operator> finish(
      SparkPlan owner, RDD<Operator> rows, List<Expression> outputs, List<Attribute> input) {
    ComputeStage.Plan plan =
        ComputeStage.Plan.of(input.size(), List.of(), Formulas.of(outputs, input));
    return compute(rows, Placement.unmetered(owner), null, plan);
  }

  private static RDD<Operator> compute(
      RDD<Operator> rows,
      Placement placement,
      @Nullable SQLMetric spilled,
      ComputeStage.Plan plan) {
    return Pipeline.offload(rows, placement, spilled, scope -> new ComputeStage(plan, scope));
  }

  private boolean areDistinctColumns(List<? extends Expression> outputs) {
    return outputs.stream().allMatch(output -> Trees.withoutAlias(output) instanceof Attribute)
        && outputs.stream().mapToInt(this::ordinalOf).distinct().count() == outputs.size();
  }

  private int ordinalOf(Expression output) {
    return Trees.indexOf(attributes, (Attribute) Trees.withoutAlias(output));
  }
}
