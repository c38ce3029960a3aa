package dev.bellows.cuda.step;

import dev.bellows.cuda.driver.Arena;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.KernelProgram;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.LongStream;

/** The columns that a step reads, uploaded as the {@code Batch} of {@code batch.cu}. */
final class DeviceBatch {
  private static final int STATUS_WORDS = 2;

  final int rows;
  final long address;
  private final Arena arena;
  private final long status;
  private final LongStream.Builder fields = LongStream.builder();

  DeviceBatch(Arena arena, StepLayout layout, Batch input) {
    this.arena = arena;
    rows = input.rows;
    status = arena.allocateFilled(8L * STATUS_WORDS, 0);
    fields.add(rows).add(status);
    for (int ordinal : layout.ordinals) {
      addColumn(input.columns[ordinal], layout.needsBytes(ordinal));
    }
    addLiterals(layout.programs);
    long[] words = fields.build().toArray();
    address = arena.upload(words, words.length);
  }

  /** Waits for the kernels so far. Gives the result's rows, or nothing if a kernel gave up. */
  OptionalInt awaitResultRows() {
    long[] words = arena.downloadWords(status, STATUS_WORDS);
    return words[0] != 0 ? OptionalInt.empty() : OptionalInt.of((int) words[1]);
  }

  private void addColumn(Column column, boolean withBytes) {
    fields.add(arena.upload(column.values, rows));
    fields.add(column.high == null ? 0 : arena.upload(column.high, rows));
    fields.add(column.nulls == null ? 0 : arena.upload(column.nulls, rows));
    Dictionary dictionary = column.dictionary;
    if (column.type != Type.BYTES || !withBytes) {
      fields.add(0).add(0).add(0);
    } else if (dictionary == null) {
      fields.add(0);
      addBytes(column.bytes, column.values, rows);
    } else {
      fields.add(arena.upload(dictionary.slices, dictionary.size()));
      addBytes(column.bytes, dictionary.slices, dictionary.size());
    }
  }

  /** The array may be far longer than what the slices use. */
  private void addBytes(byte[] bytes, long[] slices, int count) {
    int end = 0;
    for (int i = 0; i < count; i++) {
      end = Math.max(end, Slices.end(slices[i]));
    }
    fields.add(arena.upload(bytes, end)).add(end);
  }

  /** All the programs share two buffers. */
  private void addLiterals(List<KernelProgram> programs) {
    long[] constants =
        programs.stream().flatMapToLong(program -> Arrays.stream(program.constants())).toArray();
    ByteArrayOutputStream pools = new ByteArrayOutputStream();
    programs.forEach(program -> pools.writeBytes(program.pool()));
    long nextConstants = arena.upload(constants, constants.length);
    long nextPool = arena.upload(pools.toByteArray(), pools.size());
    for (KernelProgram program : programs) {
      fields.add(nextConstants).add(0).add(0).add(0).add(nextPool).add(program.pool().length);
      nextConstants += 8L * program.constants().length;
      nextPool += program.pool().length;
    }
  }
}
