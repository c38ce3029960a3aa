package dev.bellows.cuda.step;

import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.cuda.work.Choice;
import dev.bellows.cuda.work.DeviceColumn;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.KernelProgram;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Filters and projects a table with a step's kernels. */
public final class StepRun {
  private final Job job;
  private final CudaStep step;
  private final StepLayout layout;
  private final long[] constants;
  private final long pools;

  public StepRun(Job job, CudaStep step) {
    this.job = job;
    this.step = step;
    layout = step.layout;
    LongStream.Builder words = LongStream.builder();
    int start = 0;
    for (KernelProgram program : layout.programs) {
      Arrays.stream(program.constants()).forEach(words);
      words.add(Slices.of(start, program.pool().length));
      start += program.pool().length;
    }
    constants = Arrays.copyOf(words.build().toArray(), layout.constantSlots());
    pools =
        job.upload(
            layout.programs.stream().map(program -> ByteBuffer.wrap(program.pool())).toList());
  }

  public Table compute(Table input) {
    Table result = project(filter(input));
    job.checkFinished();
    return result;
  }

  /** Only the columns that outputs read are kept. The others' places hold one of those, if any. */
  Table filter(Table input) {
    if (layout.conditions.isEmpty() || input.rows() == 0) {
      return input;
    }
    Choice choice = Choice.among(job, input.rows());
    launch("choose_rows", input.rows(), batch(input), input.rows(), choice.bits(), choice.counts());
    List<Integer> read =
        layout.outputs.stream()
            .flatMap(term -> term.inputs().stream())
            .map(Input::ordinal)
            .toList();
    int[] kept =
        IntStream.range(0, read.isEmpty() ? 0 : input.columns().size())
            .map(ordinal -> read.contains(ordinal) ? ordinal : read.get(0))
            .toArray();
    Table passed = choice.of(input.select(kept));
    return read.isEmpty() ? input.head(passed.rows()) : passed;
  }

  /** The layout's projected terms. */
  Table project(Table input) {
    List<DeviceColumn> targets = new ArrayList<>();
    List<DeviceColumn> columns = new ArrayList<>();
    for (Term term : layout.projected) {
      if (term.expression() instanceof Input bare) {
        columns.add(DeviceColumn.of(input, bare.ordinal()));
      } else {
        DeviceColumn room =
            DeviceColumn.allocate(job, term.type(), input.rows(), false, mayBeNull(term, input));
        targets.add(room);
        columns.add(withBytesOf(term, input, room));
      }
    }
    if (!targets.isEmpty() && input.rows() > 0) {
      launch("project_rows", input.rows(), batch(input), DeviceColumn.uploadTargets(job, targets));
    }
    return DeviceColumn.table(columns, input.rows());
  }

  /** Points a column of a term's values at the bytes that they slice. */
  DeviceColumn withBytesOf(Term term, Table input, DeviceColumn column) {
    KernelProgram program = term.program();
    if (program != null && program.bytesSource() == KernelProgram.POOL) {
      long pool = constants[layout.constantWord(layout.programs.indexOf(program) + 1) - 1];
      return column.slicing(pools + Slices.start(pool), Slices.length(pool));
    }
    Input sliced = term.inputs().get(program == null ? 0 : program.bytesSource());
    DeviceColumn source = DeviceColumn.of(input, sliced.ordinal());
    return column.slicing(source.bytes(), source.byteCount());
  }

  /** The {@code Batch} of {@code batch.cu}. Each read of a result makes it out of date. */
  long[] batch(Table input) {
    LongStream.Builder words =
        LongStream.builder().add(input.rows()).add(job.unfinishedFlag()).add(pools);
    layout.ordinals.forEach(ordinal -> DeviceColumn.of(input, ordinal).asSource().forEach(words));
    LongStream unused = LongStream.of(new long[layout.ordinals.isEmpty() ? DeviceColumn.WORDS : 0]);
    LongStream.concat(unused, Arrays.stream(constants)).forEach(words);
    return words.build().toArray();
  }

  void launch(String kernel, long threads, long[] struct, long... arguments) {
    job.queue().launch(step.kernel(kernel), job.blocksFor(threads), struct, arguments);
  }

  private static boolean mayBeNull(Term term, Table input) {
    return Expressions.anyMatch(
        term.expression(),
        part ->
            part instanceof Expression.Null
                || (part instanceof Input read
                    && DeviceColumn.of(input, read.ordinal()).nulls() != 0));
  }
}
