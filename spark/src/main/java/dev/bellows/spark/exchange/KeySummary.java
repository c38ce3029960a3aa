package dev.bellows.spark.exchange;

import dev.bellows.engine.block.Range;
import dev.bellows.engine.join.KeyFilter;
import dev.bellows.spark.interop.Scala;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/** A {@link KeyFilter} on its way to the executors, and the range of its keys. */
public record KeySummary(Broadcast<long[]> filter, Range range) {

  static KeySummary of(KeyFilter filter, SparkContext context) {
    return new KeySummary(
        context.broadcast(filter.words(), Scala.tag(long[].class)), filter.range());
  }

  /** The range as filters that a file's statistics can answer. */
  public List<Filter> bounds(Attribute column) {
    Object low = valueOf(range.minimum(), column.dataType());
    Object high = valueOf(range.maximum(), column.dataType());
    if (range.minimum() > range.maximum() || low == null || high == null) {
      return List.of();
    }
    String name = org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIfNeeded(column.name());
    return List.of(new GreaterThanOrEqual(name, low), new LessThanOrEqual(name, high));
  }

  private static @Nullable Object valueOf(long word, DataType type) {
    int clamped = (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, word));
    if (type instanceof LongType) {
      return word;
    }
    if (type instanceof IntegerType) {
      return clamped;
    }
    return type instanceof DateType ? LocalDate.ofEpochDay(clamped) : null;
  }
}
