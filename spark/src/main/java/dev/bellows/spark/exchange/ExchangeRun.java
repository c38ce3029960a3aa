package dev.bellows.spark.exchange;

import dev.bellows.engine.join.KeyFilter;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;

/** An exchange's execution, as the source of a join filter. */
public abstract class ExchangeRun {
  private static final long MAX_KEY_BYTES = 128 << 20;

  protected final SparkPlan node;
  protected final List<Type> types;
  private final Map<Integer, KeySummary> summaries = new HashMap<>();
  private long finalRows;
  private long finalBytes;

  ExchangeRun(SparkPlan node) {
    this.node = node;
    types = Layout.typesOf(Layout.dataTypes(Trees.output(node)));
  }

  public final List<Type> types() {
    return types;
  }

  /** Runs the exchange to its end, if it has not run yet. */
  protected abstract void complete();

  /** Opens one column of all the exchange's rows, on the driver, as often as it is called. */
  protected abstract Supplier<Operator> column(int ordinal);

  /** True rows and decoded bytes, on which adaptive execution drops limits, sorts and joins. */
  public final Statistics statistics() {
    return new Statistics(
        scala.math.BigInt.apply(bytes()),
        Option.apply(scala.math.BigInt.apply(rows())),
        AttributeMap$.MODULE$.empty(),
        false);
  }

  protected final long rows() {
    return node.longMetric(BlockShuffle.ROWS).value();
  }

  protected final long bytes() {
    return node.longMetric(BlockShuffle.DATA_SIZE).value();
  }

  /** Empty if the keys would take more than {@code maxBytes}, or more than the driver can spare. */
  public final synchronized Optional<KeySummary> summarize(int ordinal, long maxBytes) {
    complete();
    // Spark zeroes the metrics when a finished plan is run again.
    finalRows = Math.max(finalRows, rows());
    finalBytes = Math.max(finalBytes, bytes());
    long keyBytes = types.get(ordinal) == Type.BYTES ? finalBytes : 8 * finalRows;
    if (keyBytes > Math.min(maxBytes, driverLimit())) {
      return Optional.empty();
    }
    return Optional.of(
        summaries.computeIfAbsent(
            ordinal,
            key ->
                KeySummary.of(
                    KeyFilter.of(column(key), types.get(key), finalRows), node.sparkContext())));
  }

  private long driverLimit() {
    long maxResult = node.sparkContext().conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    long limit = Math.min(MAX_KEY_BYTES, Runtime.getRuntime().maxMemory() / 16);
    return maxResult == 0 ? limit : Math.min(limit, maxResult / 4);
  }
}
