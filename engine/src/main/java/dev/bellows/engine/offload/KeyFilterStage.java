package dev.bellows.engine.offload;

import dev.bellows.engine.compute.Condition;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.compute.OperatorSource;
import dev.bellows.engine.join.KeyFilter;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.device.Table;
import java.util.List;
import java.util.function.LongConsumer;

/** Drops rows by join filters, and keeps the wanted columns. */
@SuppressWarnings("ArrayRecordComponent")
public record KeyFilterStage(
    List<Test> tests, int columns, int[] wanted, LongConsumer countDropped, TaskScope scope)
    implements Stage {
  private static final double TESTING_NANOS = 2;

  /** A filter, and the column that it tests. */
  public record Test(int column, KeyFilter filter) {}

  @Override
  public Operator onCpu(Operator input) {
    List<Condition> conditions =
        tests.stream().map(test -> test.filter.on(test.column, countDropped)).toList();
    return new FilterOperator(
        new OperatorSource(input, columns), columns, new Conjunction(conditions), wanted, scope);
  }

  @Override
  public Table onDevice(Attempt attempt, Table input) {
    Table rows = input;
    for (Test test : tests) {
      rows = attempt.work().filter(rows, test.column, test.filter.keySet());
    }
    long dropped = (long) input.rows() - rows.rows();
    attempt.count((reason, count) -> countDropped.accept(count), dropped);
    return rows.select(wanted);
  }

  @Override
  public Cost cost() {
    return new Cost(TESTING_NANOS * tests.size(), wanted.length, 0.25);
  }
}
