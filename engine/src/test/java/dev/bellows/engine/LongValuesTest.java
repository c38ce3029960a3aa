package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.HostExpression;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LongValuesTest {
  private static final int VALUE_BYTES = 100_000;
  private static final int ROWS = 500;

  @Test
  void aProjectionEndsItsBatchesBeforeTheyGrowLarge() {
    AtomicInteger calls = new AtomicInteger();
    HostExpression blanks =
        scope ->
            (columns, row, result) -> {
              calls.incrementAndGet();
              result.appendBlank(VALUE_BYTES);
            };
    long[] ids = LongStream.range(0, ROWS).toArray();
    Batch input = new Batch(new Column[] {Column.ofNumbers(Type.INT64, ids, null)}, ROWS);
    List<Formula> outputs =
        List.of(
            Formula.column(0, Type.INT64), new Formula(Type.BYTES, List.of(), null, blanks, false));
    Operator projected = new ProjectOperator(Operators.of(input), outputs, new Host());

    LongStream.Builder seen = LongStream.builder();
    for (Batch batch = projected.next(); batch != null; batch = projected.next()) {
      assertThat(ByteBoundedOperator.byteCount(batch, 0, batch.rows))
          .isBetween((long) VALUE_BYTES, (long) ByteBoundedOperator.MAX_BYTES + VALUE_BYTES);
      Arrays.stream(batch.columns[0].values, 0, batch.rows).forEach(seen);
    }
    assertThat(seen.build().toArray()).isEqualTo(ids);
    assertThat(calls).hasValue(ROWS);
  }
}
