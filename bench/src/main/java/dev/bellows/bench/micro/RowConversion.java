package dev.bellows.bench.micro;

import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.spark.gpu.UnboundedScope;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowWriter;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** The way to Spark's operators, and back from them. */
public class RowConversion extends MicroBenchmark {
  private static final List<DataType> TYPES =
      List.of(DataTypes.LongType, DataTypes.IntegerType, DataTypes.StringType);

  private final Batch columns = events();
  private final scala.collection.immutable.List<InternalRow> rows =
      written().map(InternalRow::copy).toList();

  @Benchmark
  public void toRows(Blackhole sink) {
    for (var written = written(); written.hasNext(); ) {
      sink.consume(written.next());
    }
  }

  @Benchmark
  public long toColumns() {
    return drain(
        new RowReader(
            rows.iterator(), TYPES, Operators.firstOrdinals(TYPES.size()), new UnboundedScope()));
  }

  private scala.collection.Iterator<InternalRow> written() {
    return Scala.pulling(new RowWriter(TYPES).rows(Operators.of(columns)));
  }
}
