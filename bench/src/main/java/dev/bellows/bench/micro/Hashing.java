package dev.bellows.bench.micro;

import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.KeyHashes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The tables of aggregates and joins, inside the cache and beyond it. */
public class Hashing extends MicroBenchmark {
  /** What a key is made of. */
  public enum Keys {
    DENSE,
    SPARSE,
    PAIRS,
    STRINGS
  }

  @Param public Keys keys = Keys.DENSE;

  @Param({"1000", "1000000"})
  public int distinct;

  private final int[] ids = new int[Batch.MAX_ROWS];
  private Batch rows = table();
  private KeyTable filled = KeyTable.create(List.of());

  @Setup
  public void makeKeys() {
    long[] drawn = draw(distinct);
    rows =
        switch (keys) {
          case DENSE -> table(numbers(drawn, number -> number));
          case SPARSE -> table(numbers(drawn, KeyHashes::mix));
          case PAIRS ->
              table(
                  numbers(drawn, number -> number / 50 * 977),
                  numbers(drawn, number -> number % 50));
          case STRINGS -> table(strings(drawn));
        };
    filled = insert();
  }

  private static Column numbers(long[] drawn, LongUnaryOperator key) {
    return Column.ofNumbers(Type.INT64, LongStream.of(drawn).map(key).toArray(), null);
  }

  @Benchmark
  public KeyTable insert() {
    KeyTable table = KeyTable.create(Stream.of(rows.columns).map(column -> column.type).toList());
    forEachBatch(batch -> table.insert(batch, ids));
    return table;
  }

  @Benchmark
  public int[] find() {
    KeyHasher hasher = new KeyHasher();
    forEachBatch(batch -> filled.find(batch, hasher, ids));
    return ids;
  }

  private void forEachBatch(Consumer<Batch> action) {
    Operator batches = Operators.of(rows);
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      action.accept(batch);
    }
  }
}
