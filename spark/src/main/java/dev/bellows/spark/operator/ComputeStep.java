package dev.bellows.spark.operator;

import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.aggregate.HashAggregate;
import dev.bellows.engine.aggregate.PartialAggregate;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.FormulaCondition;
import dev.bellows.engine.compute.OffloadOperator;
import dev.bellows.engine.compute.OperatorSource;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.spark.Settings;
import dev.bellows.spark.task.Devices;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * Filters, projects and maybe aggregates, on the GPU if this executor has one that can.
 *
 * @param partial whether a group may come out more than once
 */
record ComputeStep(
    List<Type> inputTypes,
    List<Formula> conditions,
    List<Formula> outputs,
    @Nullable AggregatePlan aggregate,
    boolean partial,
    Settings.DeviceChoice device,
    @Nullable SQLMetric gpuRows)
    implements Pipeline.Step {

  @Override
  public Operator open(Operator input, TaskScope scope) {
    Optional<Device.Step> step = Devices.find(device).flatMap(this::prepare);
    if (step.isEmpty() || gpuRows == null) {
      return onCpu(input, scope);
    }
    Operator results =
        OffloadOperator.create(
            input, inputTypes, step.get(), rows -> onCpu(rows, scope), gpuRows::add, scope);
    return aggregate == null ? results : group(results, aggregate.merging(), scope);
  }

  private Optional<Device.Step> prepare(Device gpu) {
    List<Expression> tests = kernels(conditions);
    List<Expression> values = kernels(outputs);
    if (tests.size() < conditions.size() || values.size() < outputs.size()) {
      return Optional.empty();
    }
    return gpu.prepare(
        new StepPlan(tests, values, aggregate == null ? null : aggregate.grouping()));
  }

  private static List<Expression> kernels(List<Formula> formulas) {
    return formulas.stream().map(Formula::kernel).filter(Objects::nonNull).toList();
  }

  private Operator onCpu(Operator input, TaskScope scope) {
    Operator rows = input;
    if (!conditions.isEmpty()) {
      int width = inputTypes.size();
      Conjunction tests = new Conjunction(FormulaCondition.of(conditions, scope));
      int[] all = Operators.firstOrdinals(width);
      rows = new FilterOperator(new OperatorSource(input, width), width, tests, all, scope);
    }
    rows = new ProjectOperator(rows, outputs, scope);
    return aggregate == null ? rows : group(rows, aggregate, scope);
  }

  private Operator group(Operator rows, AggregatePlan plan, TaskScope scope) {
    return partial
        ? PartialAggregate.create(rows, plan, scope)
        : HashAggregate.create(rows, plan, scope);
  }
}
