package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.aggregate.HashAggregate;
import dev.bellows.engine.join.HashJoin;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.sort.ExternalSort;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Memory is never refused here. Another consumer asks for it back while input is awaited. */
class SpillOnRequestTest {
  private static final int ROWS = 200_000;
  private static final int KEYS = ROWS / 2;
  private static final List<Type> ONE_LONG = List.of(Type.INT64);

  private final Host host = new Host();

  @AfterEach
  void spilledAndCleanedUp() {
    assertThat(host.filesMade).isPositive();
    assertThat(host.files).isEmpty();
    assertThat(host.granted).isZero();
  }

  @Test
  void sortSpills() {
    List<SortKey> order = List.of(new SortKey(0, false, true));
    Operator sorted =
        ExternalSort.create(keysTwice(), ONE_LONG, order, ExternalSort.NO_LIMIT, host);
    assertThat(words(sorted, ONE_LONG, 0))
        .isEqualTo(LongStream.range(0, ROWS).map(i -> i / 2).toArray());
  }

  @Test
  void aggregateSpills() {
    Reduction count = new Reduction(Reduction.Kind.COUNT_ROWS, 0, Type.INT64, 0);
    AggregatePlan plan = new AggregatePlan(ONE_LONG, List.of(count));
    long[] counts = words(HashAggregate.create(keysTwice(), plan, host), plan.resultTypes(), 1);
    assertThat(counts).hasSize(KEYS).containsOnly(2);
  }

  @Test
  void joinSpills() {
    JoinPlan.Side side = new JoinPlan.Side(ONE_LONG, new int[] {0});
    JoinPlan plan = new JoinPlan(JoinKind.INNER, side, side, List.of(), new int[] {0});
    long[] keys = words(HashJoin.create(keysTwice(), keysTwice(), plan, host), ONE_LONG, 0);
    Arrays.sort(keys);
    assertThat(keys).isEqualTo(LongStream.range(0, 4L * KEYS).map(i -> i / 4).toArray());
  }

  private Operator keysTwice() {
    long[] keys = LongStream.range(0, ROWS).map(i -> i * 7919 % KEYS).toArray();
    Batch table = new Batch(new Column[] {Column.ofNumbers(Type.INT64, keys, null)}, ROWS);
    Operator batches = Operators.of(table);
    AtomicInteger calls = new AtomicInteger();
    return () -> {
      if (calls.incrementAndGet() % 10 == 0) {
        List.copyOf(host.spills.values()).forEach(Runnable::run);
      }
      return batches.next();
    };
  }

  private static long[] words(Operator operator, List<Type> types, int column) {
    Batch all = Operators.collect(operator, types).view();
    return Arrays.copyOf(all.columns[column].values, all.rows);
  }
}
