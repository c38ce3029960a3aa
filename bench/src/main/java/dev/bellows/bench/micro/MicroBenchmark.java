package dev.bellows.bench.micro;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Each benchmark handles the same number of rows on one thread, and reports nanoseconds a row. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(MicroBenchmark.ROWS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public abstract class MicroBenchmark {
  static final int ROWS = 1 << 21;

  /** Those of {@link #events}. */
  static final List<Type> EVENT_TYPES = List.of(Type.INT64, Type.INT32, Type.BYTES);

  /** Drawn evenly from 0 up to the bound. */
  static long[] draw(long bound) {
    return new SplittableRandom(bound).longs(ROWS, 0, bound).toArray();
  }

  static Column strings(long[] numbers) {
    ColumnBuilder strings = new ColumnBuilder(Type.BYTES);
    for (long number : numbers) {
      strings.appendBytes(("visitor" + number + "@mail.org").getBytes(StandardCharsets.UTF_8));
    }
    return strings.view();
  }

  /** A key of 40 bits, a small number and a string of about 22 bytes. */
  static Batch events() {
    return table(
        Column.ofNumbers(Type.INT64, draw(1L << 40), null),
        Column.ofNumbers(Type.INT32, draw(1000), null),
        strings(draw(ROWS)));
  }

  static Batch table(Column... columns) {
    return new Batch(columns, ROWS);
  }

  /** Counts the rows, having read them all. */
  static long drain(Operator rows) {
    long count = 0;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      count += batch.rows;
    }
    return count;
  }
}
