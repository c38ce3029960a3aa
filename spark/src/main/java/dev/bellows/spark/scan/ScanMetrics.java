package dev.bellows.spark.scan;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import java.io.Serializable;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * What a scan counts.
 *
 * @param rowsRead absent where the operator's own count of its output says the same
 */
public record ScanMetrics(
    @Nullable SQLMetric rowsRead, @Nullable SQLMetric joinFiltered, SQLMetric declined)
    implements Serializable {
  public static final String JOIN_FILTERED = "joinFilteredRows";
  public static final String DECLINED = "sparkReadFiles";

  ColumnSource counting(ColumnSource source) {
    return rowsRead == null ? source : new Counted(source, rowsRead);
  }

  private record Counted(ColumnSource source, SQLMetric rows) implements ColumnSource {
    @Override
    public int advance() {
      int count = source.advance();
      rows.add(count);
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
