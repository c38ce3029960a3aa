package dev.bellows.cuda.step;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.KernelProgram;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a plan needs on the device, numbered as its source and its uploads both expect. */
final class StepLayout {
  /** An expression, with the program that computes it unless it is a bare input. */
  record Term(String name, Expression expression, @Nullable KernelProgram program) {
    Type type() {
      return expression.type();
    }
  }

  /** A column of the result, and the term whose values it holds; none for a count or a sum. */
  record Result(Type type, @Nullable Term source) {}

  final List<Term> conditions = new ArrayList<>();
  final List<Term> outputs = new ArrayList<>();

  /** One for each column of a grouping's result. */
  final List<Reducer> reducers = new ArrayList<>();

  /** The host's ordinal of each input column. The programs' literals follow these columns. */
  final List<Integer> ordinals = new ArrayList<>();

  final List<KernelProgram> programs = new ArrayList<>();
  private final Set<Integer> examined = new HashSet<>();
  private final @Nullable Grouping grouping;

  /** The plan must have no {@link #obstacle}. */
  StepLayout(StepPlan plan) {
    grouping = plan.grouping();
    plan.conditions().forEach(condition -> add(conditions, "condition", condition));
    plan.outputs().forEach(output -> add(outputs, "output", output));
    if (grouping != null) {
      keys().forEach(key -> reducers.add(Reducer.ofKey(key)));
      grouping.reductions().forEach(reduction -> reducers.add(Reducer.of(reduction, outputs)));
    }
  }

  /** Why the device cannot run the plan, if that shows without translating it. */
  static Optional<String> obstacle(StepPlan plan) {
    if (!Stream.concat(plan.conditions().stream(), plan.outputs().stream())
        .allMatch(Expressions::fitsKernel)) {
      return Optional.of("an expression does not fit one kernel");
    }
    Grouping grouping = plan.grouping();
    List<Reduction> reductions = grouping == null ? List.of() : grouping.reductions();
    return reductions.stream()
        .filter(reduction -> !Reducer.supports(reduction, plan.outputs()))
        .map(reduction -> reduction + " does not suit its input's type")
        .findFirst();
  }

  boolean aggregates() {
    return grouping != null;
  }

  List<Term> keys() {
    return outputs.subList(0, grouping == null ? 0 : grouping.keyCount());
  }

  List<Result> results() {
    return aggregates()
        ? reducers.stream().map(Reducer::result).toList()
        : outputs.stream().map(output -> new Result(output.type(), output)).toList();
  }

  int stateWords() {
    return reducers.stream().mapToInt(Reducer::words).sum();
  }

  /** A column that is only passed on leaves its bytes and its dictionary on the host. */
  boolean needsBytes(int ordinal) {
    return aggregates() || examined.contains(ordinal);
  }

  private void add(List<Term> terms, String role, Expression expression) {
    KernelProgram program = null;
    if (expression instanceof Input input) {
      addColumn(input);
    } else {
      program = new KernelProgram(expression);
      programs.add(program);
      program.inputs().forEach(this::addColumn);
      program.inputs().forEach(input -> examined.add(input.ordinal()));
    }
    terms.add(new Term(role + terms.size(), expression, program));
  }

  private void addColumn(Input input) {
    if (!ordinals.contains(input.ordinal())) {
      ordinals.add(input.ordinal());
    }
  }
}
