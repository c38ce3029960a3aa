package dev.bellows.engine.offload;

import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.aggregate.HashAggregate;
import dev.bellows.engine.aggregate.PartialAggregate;
import dev.bellows.engine.aggregate.SumOverflowException;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.FormulaCondition;
import dev.bellows.engine.compute.OperatorSource;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Filters, projects and maybe aggregates. */
public final class ComputeStage implements Stage {
  private static final double EXPRESSION_NANOS = 1;
  private static final double KEY_NANOS = 4;
  private static final double REDUCTION_NANOS = 1;

  private final Plan plan;
  private final TaskScope scope;
  private Device.@Nullable Step step;
  private @Nullable ComputeStage fused;

  /**
   * What it does.
   *
   * @param partial whether a group may come out more than once
   * @param errors turns a {@link SumOverflowException} into the host's error
   */
  public record Plan(
      int inputColumns,
      List<Formula> conditions,
      List<Formula> outputs,
      @Nullable AggregatePlan aggregate,
      boolean partial,
      Errors errors)
      implements Serializable {
    public static Plan of(int inputColumns, List<Formula> conditions, List<Formula> outputs) {
      return new Plan(inputColumns, conditions, outputs, null, false, Errors.NONE);
    }
  }

  /** Wraps an operator, to reword what it throws. */
  public interface Errors extends UnaryOperator<Operator>, Serializable {
    Errors NONE = rows -> rows;
  }

  public ComputeStage(Plan plan, TaskScope scope) {
    this.plan = plan;
    this.scope = scope;
  }

  /** Keeps some columns. */
  public static Stage selecting(List<Type> types, int[] ordinals, TaskScope scope) {
    List<Formula> outputs =
        Arrays.stream(ordinals).mapToObj(i -> Formula.column(i, types.get(i))).toList();
    return new ComputeStage(Plan.of(types.size(), List.of(), outputs), scope);
  }

  /** A filter and the aggregate after it as one stage, if that is what the links have here. */
  static Optional<ComputeStage> fusedAt(List<Link> links, int index) {
    if (index + 1 < links.size()
        && links.get(index).stage() instanceof ComputeStage filter
        && links.get(index + 1).stage() instanceof ComputeStage aggregate
        && filter.onlyFilters()
        && aggregate.plan.aggregate != null
        && aggregate.plan.conditions.isEmpty()) {
      return Optional.of(filter.fuseWith(aggregate));
    }
    return Optional.empty();
  }

  @Override
  public Operator onCpu(Operator input) {
    Operator rows = input;
    if (!plan.conditions.isEmpty()) {
      int width = plan.inputColumns;
      Conjunction tests = new Conjunction(FormulaCondition.of(plan.conditions, scope));
      rows =
          new FilterOperator(
              new OperatorSource(input, width),
              width,
              tests,
              Operators.firstOrdinals(width),
              scope);
    }
    rows = new ProjectOperator(rows, plan.outputs, scope);
    return plan.aggregate == null ? rows : group(rows, plan.aggregate);
  }

  @Override
  public Table onDevice(Attempt attempt, Table input) {
    return plan.aggregate == null
        ? attempt.work().compute(input, step(attempt.device()))
        : aggregate(attempt, input).table();
  }

  Work.Groups aggregate(Attempt attempt, Table input) {
    return attempt.work().aggregate(input, step(attempt.device()), plan.partial);
  }

  @Override
  public Cost cost() {
    long computed =
        plan.outputs.stream().filter(output -> !(output.kernel() instanceof Input)).count();
    double nanos = EXPRESSION_NANOS * (plan.conditions.size() + computed);
    AggregatePlan aggregate = plan.aggregate;
    if (aggregate == null) {
      return new Cost(nanos, plan.outputs.size(), plan.conditions.isEmpty() ? 1 : 0.5);
    }
    nanos +=
        KEY_NANOS * aggregate.keyTypes().size() + REDUCTION_NANOS * aggregate.reductions().size();
    // What reaches a final aggregate has been reduced once, so its groups are many.
    double yield = aggregate.keyTypes().isEmpty() ? 0 : plan.partial ? 0.1 : 0.5;
    return new Cost(plan.partial ? nanos : 3 * nanos, aggregate.resultTypes().size(), yield);
  }

  @Override
  public boolean hasKernels() {
    return (plan.aggregate == null || plan.aggregate.hosted().isEmpty())
        && Stream.concat(plan.conditions.stream(), plan.outputs.stream())
            .allMatch(formula -> formula.kernel() != null);
  }

  @Override
  public List<Device.Step> steps(Device device) {
    return List.of(step(device));
  }

  /** A floating sum rounds as Spark's does only if it is added up in one go. */
  @Override
  public boolean needsWholeInput() {
    return plan.aggregate != null && (!plan.partial || sumsFloats(plan.aggregate));
  }

  /** Unless forced: parcels of a final aggregate would hardly shrink. */
  @Override
  public Optional<InParts> inParts(boolean deviceIsForced) {
    AggregatePlan aggregate = plan.aggregate;
    if (aggregate == null || !deviceIsForced || sumsFloats(aggregate)) {
      return Optional.empty();
    }
    Plan part =
        new Plan(plan.inputColumns, plan.conditions, plan.outputs, aggregate, true, plan.errors);
    return Optional.of(
        new InParts(new ComputeStage(part, scope), parts -> group(parts, aggregate.merging())));
  }

  @Override
  public boolean drainsInput() {
    return plan.aggregate != null;
  }

  private Operator group(Operator rows, AggregatePlan aggregate) {
    return plan.errors.apply(
        plan.partial
            ? PartialAggregate.create(rows, aggregate, scope)
            : HashAggregate.create(rows, aggregate, scope));
  }

  private static boolean sumsFloats(AggregatePlan aggregate) {
    return aggregate.reductions().stream()
        .anyMatch(one -> one.kind() == Reduction.Kind.SUM_FLOATING);
  }

  private Device.Step step(Device device) {
    if (step == null) {
      Grouping grouping = plan.aggregate == null ? null : plan.aggregate.grouping();
      step =
          device.prepare(new StepPlan(kernels(plan.conditions), kernels(plan.outputs), grouping));
    }
    return step;
  }

  static List<Expression> kernels(List<Formula> formulas) {
    return formulas.stream().map(formula -> Objects.requireNonNull(formula.kernel())).toList();
  }

  private boolean onlyFilters() {
    return plan.aggregate == null
        && plan.outputs.stream().allMatch(output -> output.kernel() instanceof Input);
  }

  /** The result is for the device alone. */
  private ComputeStage fuseWith(ComputeStage next) {
    if (fused == null) {
      List<Expression> columns = kernels(plan.outputs);
      List<Formula> outputs =
          kernels(next.plan.outputs).stream()
              .map(
                  output ->
                      new Formula(output.type(), List.of(), over(output, columns), null, false))
              .toList();
      Plan both =
          new Plan(
              plan.inputColumns,
              plan.conditions,
              outputs,
              next.plan.aggregate,
              next.plan.partial,
              Errors.NONE);
      fused = new ComputeStage(both, scope);
    }
    return fused;
  }

  private static Expression over(Expression node, List<Expression> columns) {
    return node instanceof Input input
        ? new Input(((Input) columns.get(input.ordinal())).ordinal(), input.type())
        : Expressions.mapChildren(node, child -> over(child, columns));
  }
}
