package dev.bellows.cuda.step;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.KernelProgram;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a plan needs on the device, numbered as its source and its launches both expect. */
final class StepLayout {
  /** The words of {@code aggregate.cu}'s state that come before any reduction's. */
  private static final int HEADER_WORDS = 2;

  /** Keys of more dictionaries than this go through a hash table. */
  private static final int MAX_PLACES = 4;

  /** An expression, with the program that computes it unless it is a bare input. */
  record Term(String name, Expression expression, @Nullable KernelProgram program) {
    Type type() {
      return expression.type();
    }

    List<Input> inputs() {
      return program == null ? List.of((Input) expression) : program.inputs();
    }
  }

  final List<Term> conditions = new ArrayList<>();
  final List<Term> outputs = new ArrayList<>();
  final @Nullable Grouping grouping;

  /** The outputs that become columns: all of a projection's, or the keys and floating addends. */
  final List<Term> projected = new ArrayList<>();

  /** The reductions that are done by atomics, which all but floating sums are. */
  final List<Reducer> reducers = new ArrayList<>();

  /** The input's ordinal of each column that a kernel reads. */
  final List<Integer> ordinals = new ArrayList<>();

  final List<KernelProgram> programs = new ArrayList<>();

  StepLayout(StepPlan plan) {
    grouping = plan.grouping();
    plan.conditions().forEach(condition -> add(conditions, "condition", condition));
    plan.outputs().forEach(output -> add(outputs, "output", output));
    conditions.forEach(this::read);
    if (grouping == null) {
      projected.addAll(outputs);
    } else {
      projected.addAll(outputs.subList(0, grouping.keyCount()));
      grouping.reductions().forEach(this::add);
    }
    computed().forEach(this::read);
  }

  /** The projected terms that are not bare inputs. */
  List<Term> computed() {
    return projected.stream().filter(term -> term.program != null).toList();
  }

  boolean needsKernels() {
    return !programs.isEmpty() || !conditions.isEmpty() || grouping != null;
  }

  int keyCount() {
    return grouping == null ? 0 : grouping.keyCount();
  }

  boolean sumsInOrder() {
    return grouping != null && projected.size() > keyCount();
  }

  /** Whether the keys could be dictionary ids that number the groups by themselves. */
  boolean mayIndexDirectly() {
    return !sumsInOrder()
        && keyCount() <= MAX_PLACES
        && projected.stream().allMatch(key -> key.program == null && key.type() == Type.BYTES);
  }

  int places() {
    return mayIndexDirectly() ? Math.max(1, keyCount()) : 1;
  }

  /** Where a reducer's state starts, or after the last one, the size of all. */
  int stateWord(int reducer) {
    return HEADER_WORDS + reducers.subList(0, reducer).stream().mapToInt(Reducer::words).sum();
  }

  /** Where a program's constants start. They are followed by the slice of its pool. */
  int constantWord(int program) {
    return programs.subList(0, program).stream().mapToInt(one -> one.constants().length + 1).sum();
  }

  /** C has no empty arrays. */
  int columnSlots() {
    return Math.max(1, ordinals.size());
  }

  int constantSlots() {
    return Math.max(1, constantWord(programs.size()));
  }

  private void add(Reduction reduction) {
    Term input =
        reduction.kind() == Reduction.Kind.COUNT_ROWS ? null : outputs.get(reduction.column());
    if (input != null && reduction.kind() == Reduction.Kind.SUM_FLOATING) {
      projected.add(input);
      return;
    }
    reducers.add(Reducer.of(reduction, input));
    if (input != null) {
      read(input);
    }
  }

  private void add(List<Term> terms, String role, Expression expression) {
    KernelProgram program = expression instanceof Input ? null : new KernelProgram(expression);
    terms.add(new Term(role + terms.size(), expression, program));
  }

  private void read(Term term) {
    if (term.program != null && !programs.contains(term.program)) {
      programs.add(term.program);
    }
    term.inputs().stream()
        .map(Input::ordinal)
        .filter(ordinal -> !ordinals.contains(ordinal))
        .forEachOrdered(ordinals::add);
  }
}
