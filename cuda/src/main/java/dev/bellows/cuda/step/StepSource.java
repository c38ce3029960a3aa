package dev.bellows.cuda.step;

import static dev.bellows.cuda.compile.Source.define;
import static java.util.stream.Collectors.joining;

import dev.bellows.cuda.compile.Source;
import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.KernelProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The CUDA source of a step: its translated programs, then the glue that names its expressions,
 * then the hand-written kernels into which they are inlined.
 */
public final class StepSource {
  /** Of shared memory, for the states of few groups. */
  static final int SHARED_WORDS = 5120;

  private final StepLayout layout;
  private final StringBuilder sizes = new StringBuilder();
  private final StringBuilder glue = new StringBuilder();

  StepSource(StepLayout layout) {
    this.layout = layout;
    sizes.append(define("INPUT_COUNT", layout.ordinals.size()));
    sizes.append(define("COLUMN_COUNT", layout.columnSlots()));
    sizes.append(define("CONSTANT_COUNT", layout.constantSlots()));
    Stream<Term> reduced =
        layout.reducers.stream().flatMap(reducer -> Stream.ofNullable(reducer.input()));
    Stream.of(layout.conditions.stream(), layout.computed().stream(), reduced)
        .flatMap(Function.identity())
        .collect(Collectors.toMap(Term::name, term -> term, (first, second) -> first, TreeMap::new))
        .values()
        .forEach(this::defineTerm);
    definePasses();
    List<Term> computed = layout.computed();
    defineList(
        "COMPUTED",
        IntStream.range(0, computed.size()).mapToObj(i -> i + ", " + computed.get(i).name()));
    if (layout.grouping != null) {
      defineReductions();
    }
  }

  /** The text that the compiler is given for a plan. */
  public static String of(StepPlan plan) {
    return new StepSource(new StepLayout(plan)).text();
  }

  /** Equal for steps that have the same {@link #text}, and far cheaper to make. */
  String shape() {
    return sizes.toString()
        + glue
        + layout.programs.stream().map(KernelProgram::shape).collect(joining("\n"));
  }

  String text() {
    Source source = new Source();
    layout.programs.forEach(program -> source.addProgram(programName(program), program));
    source.add(sizes).include("step/batch.cu").add(glue);
    if (!layout.conditions.isEmpty()) {
      source.include("step/filter.cu");
    }
    if (!layout.computed().isEmpty()) {
      source.include("step/project.cu");
    }
    if (layout.grouping != null) {
      source.include("step/reductions.cu").include("step/aggregate.cu");
    }
    return source.toString();
  }

  private void defineTerm(Term term) {
    KernelProgram program = term.program();
    defineFunction(
        "Value",
        term.name(),
        program == null ? load((Input) term.expression()) : evaluate(program));
  }

  private String evaluate(KernelProgram program) {
    int first = layout.constantWord(layout.programs.indexOf(program));
    int count = program.constants().length;
    String pool = "poolAt<" + (first + count) + ">(batch)";
    int source = program.bytesSource();
    String sliced =
        source == KernelProgram.POOL
            ? pool
            : "batch.columns[" + slot(program.inputs().get(source)) + "].bytes";
    List<String> arguments = new ArrayList<>(List.of("batch", pool, sliced));
    for (Input input : program.inputs()) {
      arguments.add(
          input.type() == Type.WIDE_DECIMAL ? "narrowed(" + load(input) + ")" : load(input));
    }
    return "evaluate<"
        + programName(program)
        + ", "
        + first
        + ", "
        + count
        + ">("
        + String.join(", ", arguments)
        + ")";
  }

  private void definePasses() {
    String tests =
        layout.conditions.stream()
            .map(condition -> condition.name() + "(batch, row).word && ")
            .collect(joining());
    defineFunction("bool", "passes", tests + "true");
  }

  private void defineReductions() {
    glue.append(define("PLACE_COUNT", layout.places()));
    glue.append(define("STATE_WORDS", layout.stateWord(layout.reducers.size())));
    glue.append(define("SHARED_WORDS", SHARED_WORDS));
    defineList("REDUCTIONS", IntStream.range(0, layout.reducers.size()).mapToObj(this::reduction));
  }

  private String reduction(int index) {
    Reducer reducer = layout.reducers.get(index);
    Term input = reducer.input();
    String expression = input == null ? "unused" : input.name();
    return index + ", " + layout.stateWord(index) + ", " + expression + ", " + reducer.cudaType();
  }

  private void defineFunction(String type, String name, String value) {
    glue.append(
        "\nDEVICE "
            + type
            + " "
            + name
            + "(const Batch& batch, const Row& row) { return "
            + value
            + "; }");
  }

  private void defineList(String name, Stream<String> entries) {
    glue.append(
        define(name + "(X)", entries.map(entry -> "X(" + entry + ")").collect(joining(" "))));
  }

  private String load(Input input) {
    return "input<" + slot(input) + ", " + input.type() + ">(batch, row)";
  }

  private int slot(Input input) {
    return layout.ordinals.indexOf(input.ordinal());
  }

  private String programName(KernelProgram program) {
    return "program" + layout.programs.indexOf(program);
  }
}
