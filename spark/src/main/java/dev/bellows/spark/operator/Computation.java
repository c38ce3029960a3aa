package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.Settings;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Plans a {@link ComputeStep} over a child, on the driver. */
public final class Computation {
  private final SparkPlan owner;
  private final SparkPlan child;
  private final List<Attribute> attributes;
  private @Nullable Expression condition;

  /** {@code attributes} name the child's columns. The work counts in the owner's metrics. */
  Computation(SparkPlan owner, SparkPlan child, List<Attribute> attributes) {
    this.owner = owner;
    this.child = child;
    this.attributes = attributes;
  }

  public static Computation over(SparkPlan owner, SparkPlan child) {
    return new Computation(owner, child, Trees.output(child));
  }

  Computation where(Expression test) {
    condition = test;
    return this;
  }

  public RDD<Operator> project(List<? extends Expression> outputs) {
    return run(outputs, null, false);
  }

  RDD<Operator> run(
      List<? extends Expression> outputs, @Nullable AggregatePlan aggregate, boolean partial) {
    if (condition == null && aggregate == null && areDistinctColumns(outputs)) {
      return Inputs.batches(child, outputs.stream().mapToInt(this::ordinalOf).toArray());
    }
    Settings.DeviceChoice device =
        owner.metrics().contains(OperatorLogic.GPU_ROWS)
            ? Settings.device(owner.conf())
            : Settings.DeviceChoice.CPU;
    Computation fused = device == Settings.DeviceChoice.GPU ? withFilterBelow() : this;
    return fused.plan(outputs, aggregate, partial, device);
  }

  private RDD<Operator> plan(
      List<? extends Expression> outputs,
      @Nullable AggregatePlan aggregate,
      boolean partial,
      Settings.DeviceChoice device) {
    List<Expression> used = new ArrayList<>(outputs);
    if (condition != null) {
      used.add(condition);
    }
    int[] wanted = Inputs.referenced(attributes, used);
    List<Attribute> input = Trees.pick(attributes, wanted);
    ComputeStep step =
        new ComputeStep(
            Layout.typesOf(Layout.dataTypes(input)),
            condition == null ? List.of() : Conjuncts.ofFilter(condition, input),
            Formulas.of(outputs, input),
            aggregate,
            partial,
            device,
            device == Settings.DeviceChoice.CPU ? null : owner.longMetric(OperatorLogic.GPU_ROWS));
    SQLMetric spilled = aggregate == null ? null : owner.longMetric(OperatorLogic.SPILL_SIZE);
    return Pipeline.map(Inputs.batches(child, wanted), spilled, step);
  }

  /** Takes over the filter beneath, so that its rows need not come back from the device. */
  private Computation withFilterBelow() {
    SparkPlan below = child;
    while (below instanceof BellowsExec node
        && node.logic().stock() instanceof ProjectExec project
        && project.projectList().forall(output -> output instanceof Attribute)) {
      below = node.children().head();
    }
    if (condition == null
        && attributes.equals(Trees.output(child))
        && below instanceof BellowsExec node
        && node.logic() instanceof FilterLogic filter) {
      return over(owner, node.children().head())
          .where(node.whenReady(() -> filter.resolve(node).condition()));
    }
    return this;
  }

  private boolean areDistinctColumns(List<? extends Expression> outputs) {
    return outputs.stream().allMatch(output -> Trees.withoutAlias(output) instanceof Attribute)
        && outputs.stream().mapToInt(this::ordinalOf).distinct().count() == outputs.size();
  }

  private int ordinalOf(Expression output) {
    return Trees.indexOf(attributes, (Attribute) Trees.withoutAlias(output));
  }
}
