package dev.bellows.cuda.step;

import static java.util.stream.Collectors.joining;

import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.cuda.translate.Resources;
import dev.bellows.cuda.translate.Translator;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.KernelProgram;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Murmur3;
import dev.bellows.kernel.function.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The CUDA source of a step: its translated programs, then the glue that names its expressions,
 * then the hand-written kernels into which they are inlined.
 */
final class StepSource {
  private final StepLayout layout;
  private final StringBuilder glue = new StringBuilder();

  StepSource(StepLayout layout) {
    this.layout = layout;
    layout.conditions.forEach(this::defineTerm);
    layout.outputs.forEach(this::defineTerm);
    definePasses();
    if (layout.aggregates()) {
      defineKeys();
      defineReductions();
    } else {
      defineOutputs();
    }
  }

  /** Equal for steps that have the same {@link #text}, and far cheaper to make. */
  String shape() {
    return glue + layout.programs.stream().map(KernelProgram::shape).collect(joining("\n"));
  }

  String text() {
    Translator translator = new Translator();
    for (KernelProgram program : layout.programs) {
      translator.addProgram(programName(program), program);
    }
    String aliases = layout.aggregates() ? aliases(translator) : "";
    int columns = Math.max(1, layout.ordinals.size() + layout.programs.size());
    return translator.source()
        + aliases
        + define("COLUMN_COUNT", columns)
        + define("BLOCK_SIZE", WorkQueue.BLOCK_SIZE)
        + Resources.cuda("batch.cu")
        + glue
        + kernelFiles().stream().map(Resources::cuda).collect(joining());
  }

  private List<String> kernelFiles() {
    if (!layout.aggregates()) {
      return List.of("compact.cu", "project.cu");
    }
    return layout.keys().isEmpty()
        ? List.of("reduce.cu", "aggregate.cu")
        : List.of("reduce.cu", "aggregate.cu", "compact.cu", "group.cu");
  }

  /** The row functions that the hand-written kernels call. */
  private static String aliases(Translator translator) {
    return define("wordHash", translator.addFunction(RowFunction.of(Murmur3.class, "ofLong")))
        + define("bytesHash", translator.addFunction(RowFunction.of(Murmur3.class, "ofBytes")))
        + define("bytesEqual", translator.addFunction(RowFunction.of(Strings.class, "equal")))
        + define("bytesCompare", translator.addFunction(RowFunction.of(Strings.class, "compare")))
        + define("floatRank", translator.addFunction(RowFunction.of(Floats.class, "rank")));
  }

  private void defineTerm(Term term) {
    KernelProgram program = term.program();
    String value = program == null ? load("load", (Input) term.expression()) : evaluate(program);
    defineFunction("Value", term.name(), value);
  }

  private String evaluate(KernelProgram program) {
    String literals = column(layout.ordinals.size() + layout.programs.indexOf(program));
    int source = program.bytesSource();
    String sliced = source == KernelProgram.POOL ? literals : column(program.inputs().get(source));
    List<String> arguments = new ArrayList<>(List.of("batch", literals, sliced + ".bytes"));
    for (Input input : program.inputs()) {
      arguments.add(load(input.type() == Type.WIDE_DECIMAL ? "loadNarrowed" : "load", input));
    }
    return "evaluate<" + programName(program) + ">(" + String.join(", ", arguments) + ")";
  }

  private void definePasses() {
    String tests =
        layout.conditions.stream()
            .map(condition -> condition.name() + "(batch, row).word && ")
            .collect(joining());
    defineFunction("bool", "passes", tests + "true");
  }

  private void defineOutputs() {
    List<Term> outputs = layout.outputs;
    defineList(
        "OUTPUTS",
        IntStream.range(0, outputs.size())
            .mapToObj(i -> i + ", " + outputs.get(i).name())
            .toList());
  }

  private void defineKeys() {
    glue.append(define("KEYED", layout.keys().isEmpty() ? 0 : 1));
    defineList(
        "KEYS",
        layout.keys().stream()
            .map(key -> (key.type() == Type.BYTES ? "Bytes, " : "Words, ") + key.name())
            .toList());
  }

  private void defineReductions() {
    List<String> entries = new ArrayList<>();
    int word = 0;
    for (Reducer reducer : layout.reducers) {
      entries.add(entries.size() + ", " + word + ", " + reducer.cudaType());
      word += reducer.words();
    }
    defineList("REDUCTIONS", entries);
  }

  private void defineFunction(String type, String name, String value) {
    glue.append(
        "\nDEVICE "
            + type
            + " "
            + name
            + "(const Batch& batch, i64 row) { return "
            + value
            + "; }");
  }

  private void defineList(String name, List<String> entries) {
    String calls = entries.stream().map(entry -> "X(" + entry + ")").collect(joining(" "));
    glue.append(define(name + "(X)", calls));
  }

  private String load(String function, Input input) {
    return function + "(" + column(input) + ", row)";
  }

  private String column(Input input) {
    return column(layout.ordinals.indexOf(input.ordinal()));
  }

  private static String column(int index) {
    return "batch.columns[" + index + "]";
  }

  private String programName(KernelProgram program) {
    return "program" + layout.programs.indexOf(program);
  }

  private static String define(String name, Object value) {
    return "\n#define " + name + " " + value + "\n";
  }
}
