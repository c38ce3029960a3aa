package dev.bellows.spark.scan;

import dev.bellows.engine.compute.Condition;
import dev.bellows.engine.compute.Conjunction;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.FormulaCondition;
import dev.bellows.engine.join.KeyFilter;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.ColumnSource;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * The rows and columns wanted from a scan, by its output's ordinals.
 *
 * @param keyFilters serialized {@link KeyFilter}s, by column
 */
@SuppressWarnings("ArrayRecordComponent")
public record ScanRequest(
    List<Formula> conditions, Map<Integer, List<Broadcast<long[]>>> keyFilters, int[] wanted)
    implements Serializable {

  FilterOperator read(ColumnSource source, int columns, ScanMetrics metrics, TaskScope scope) {
    Conjunction tests = tests(scope, metrics.joinFiltered());
    return new FilterOperator(metrics.counting(source), columns, tests, wanted, scope);
  }

  /** Join filters come last, so that they hide no error that a condition would raise. */
  private Conjunction tests(TaskScope scope, @Nullable SQLMetric joinFiltered) {
    List<Condition> tests = FormulaCondition.of(conditions, scope);
    LongConsumer countDropped = joinFiltered == null ? rows -> {} : joinFiltered::add;
    keyFilters.forEach(
        (column, filters) ->
            filters.forEach(
                filter -> tests.add(new KeyFilter(filter.value()).on(column, countDropped))));
    return new Conjunction(tests);
  }
}
