package dev.bellows.cuda.step;

import dev.bellows.cuda.driver.Arena;
import dev.bellows.cuda.step.StepLayout.Result;
import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.KernelProgram;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Room on the device for a step's result, as an array of {@code batch.cu}'s {@code ResultColumn}.
 * Byte strings come back as slices or ids of the host's own arrays, so no bytes are downloaded.
 */
final class DeviceResult {
  private record Buffers(Result result, long values, long high, long nulls) {}

  final long address;
  private final Arena arena;
  private final StepLayout layout;
  private final Batch input;
  private final int rows;
  private final List<Buffers> columns;

  DeviceResult(Arena arena, StepLayout layout, Batch input, int rows) {
    this.arena = arena;
    this.layout = layout;
    this.input = input;
    this.rows = rows;
    columns = layout.results().stream().map(this::allocate).toList();
    long[] fields = new long[3 * columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      fields[3 * i] = columns.get(i).values();
      fields[3 * i + 1] = columns.get(i).high();
      fields[3 * i + 2] = columns.get(i).nulls();
    }
    address = arena.upload(fields, fields.length);
  }

  Batch download() {
    return new Batch(columns.stream().map(this::download).toArray(Column[]::new), rows);
  }

  private Column download(Buffers buffers) {
    long[] values = arena.downloadWords(buffers.values(), rows);
    boolean[] nulls = downloadNulls(buffers.nulls());
    Result result = buffers.result();
    return switch (result.type()) {
      case BYTES -> byteStrings(Objects.requireNonNull(result.source()), values, nulls);
      case WIDE_DECIMAL -> Column.ofWideDecimals(values, downloadHigh(buffers, values), nulls);
      default -> Column.ofNumbers(result.type(), values, nulls);
    };
  }

  private Buffers allocate(Result result) {
    long high = mayNeedHighWords(result) ? arena.allocate(8L * rows) : 0;
    return new Buffers(result, arena.allocate(8L * rows), high, arena.allocate(rows));
  }

  private boolean mayNeedHighWords(Result result) {
    Term source = result.source();
    if (source == null) {
      return result.type() == Type.WIDE_DECIMAL;
    }
    return source.expression() instanceof Input bare && input.columns[bare.ordinal()].high != null;
  }

  private boolean @Nullable [] downloadNulls(long buffer) {
    boolean[] nulls = arena.downloadFlags(buffer, rows);
    return IntStream.range(0, rows).anyMatch(row -> nulls[row]) ? nulls : null;
  }

  private long @Nullable [] downloadHigh(Buffers buffers, long[] low) {
    if (buffers.high() == 0) {
      return null;
    }
    long[] high = arena.downloadWords(buffers.high(), rows);
    return IntStream.range(0, rows).anyMatch(row -> high[row] != low[row] >> 63) ? high : null;
  }

  private Column byteStrings(Term source, long[] words, boolean @Nullable [] nulls) {
    KernelProgram program = source.program();
    if (program != null && program.bytesSource() == KernelProgram.POOL) {
      return Column.ofSlices(program.pool(), words, nulls);
    }
    Input sliced =
        program == null ? (Input) source.expression() : program.inputs().get(program.bytesSource());
    Column column = input.columns[sliced.ordinal()];
    return column.dictionary == null || layout.needsBytes(sliced.ordinal())
        ? Column.ofSlices(column.bytes, words, nulls)
        : Column.ofIds(column.dictionary, words, nulls);
  }
}
