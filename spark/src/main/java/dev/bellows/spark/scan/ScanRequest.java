package dev.bellows.spark.scan;

import dev.bellows.engine.compute.Condition;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.FormulaCondition;
import dev.bellows.engine.join.KeyFilter;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.offload.KeyFilterStage;
import dev.bellows.engine.offload.Stage;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * The rows and columns wanted from a scan, by its output's ordinals.
 *
 * @param keyFilters serialized {@link KeyFilter}s, by column
 * @param joinFiltered counts the rows that those drop
 */
@SuppressWarnings("ArrayRecordComponent")
public record ScanRequest(
    List<Formula> conditions,
    Map<Integer, List<Broadcast<long[]>>> keyFilters,
    int[] wanted,
    @Nullable SQLMetric joinFiltered)
    implements Serializable {
  /**
   * For the CPU. Join filters come last, so that they hide no error that a condition would raise.
   */
  FilterOperator read(ColumnSource source, int columns, LongConsumer countRead, TaskScope scope) {
    List<Condition> tests = FormulaCondition.of(conditions, scope);
    keyTests(column -> column)
        .forEach(test -> tests.add(test.filter().on(test.column(), this::countDropped)));
    return new FilterOperator(
        new Counted(source, countRead), columns, new Conjunction(tests), wanted, scope);
  }

  /**
   * The same for a device, which has decoded every column: the conditions, then any join filters.
   */
  List<Stage> stages(List<Type> types, TaskScope scope) {
    List<Integer> kept =
        Stream.concat(
                IntStream.of(wanted).boxed(), keyFilters.keySet().stream().filter(this::isUnwanted))
            .toList();
    List<Formula> outputs =
        kept.stream().map(column -> Formula.column(column, types.get(column))).toList();
    Stage filter = new ComputeStage(ComputeStage.Plan.of(types.size(), conditions, outputs), scope);
    int[] first = Operators.firstOrdinals(wanted.length);
    return keyFilters.isEmpty()
        ? List.of(filter)
        : List.of(
            filter,
            new KeyFilterStage(
                keyTests(kept::indexOf), kept.size(), first, this::countDropped, scope));
  }

  private boolean isUnwanted(int column) {
    return IntStream.of(wanted).noneMatch(other -> other == column);
  }

  private List<KeyFilterStage.Test> keyTests(IntUnaryOperator place) {
    List<KeyFilterStage.Test> tests = new ArrayList<>();
    keyFilters.forEach(
        (column, filters) ->
            filters.forEach(
                filter ->
                    tests.add(
                        new KeyFilterStage.Test(
                            place.applyAsInt(column), new KeyFilter(filter.value())))));
    return tests;
  }

  private void countDropped(long rows) {
    Objects.requireNonNull(joinFiltered).add(rows);
  }

  private record Counted(ColumnSource source, LongConsumer countRead) implements ColumnSource {
    @Override
    public int advance() {
      int count = source.advance();
      countRead.accept(count);
      return count;
    }

    @Override
    public Column read(int column, int @Nullable [] positions, int count) {
      return source.read(column, positions, count);
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
