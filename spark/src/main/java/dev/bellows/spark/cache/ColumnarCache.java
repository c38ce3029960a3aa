package dev.bellows.spark.cache;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.RowsRDD;
import dev.bellows.spark.task.Pipeline;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.StorageLevel;
import scala.Function2;
import scala.collection.immutable.Seq;

/** Keeps a cached table as blocks of columns, in batches of Spark's class, which Kryo knows. */
public final class ColumnarCache implements CachedBatchSerializer {
  private static final long serialVersionUID = 1;

  /** Whether the plan reads a table that is kept so. */
  public static Optional<InMemoryTableScanExec> scanOf(SparkPlan plan) {
    return Exchanges.unwrap(plan) instanceof InMemoryTableScanExec scan
            && scan.relation().cacheBuilder().serializer() instanceof ColumnarCache
        ? Optional.of(scan)
        : Optional.empty();
  }

  public static RDD<Operator> read(InMemoryTableScanExec scan, int[] wanted) {
    Seq<Attribute> cached = scan.relation().output();
    Seq<Expression> tests =
        scan.conf().inMemoryPartitionPruning() ? scan.predicates() : Scala.seq(List.of());
    var filter = new ColumnarCache().buildFilter(tests, cached);
    RDD<CachedBatch> batches =
        Pipeline.transform(
            scan.baseCacheRDD(),
            null,
            false,
            (all, scope) -> filter.apply(scope.partitionIndex(), all));
    SQLMetric rows = scan.longMetric("numOutputRows");
    return Pipeline.map(
        decode(batches, cached, Trees.pick(Trees.output(scan), wanted)),
        (input, scope) -> Operators.counted(input, rows::add));
  }

  @Override
  public boolean supportsColumnarInput(Seq<Attribute> schema) {
    return false;
  }

  @Override
  public boolean supportsColumnarOutput(StructType schema) {
    return false;
  }

  @Override
  public RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    List<DataType> types = Layout.dataTypes(Scala.list(schema));
    int[] all = Operators.firstOrdinals(types.size());
    RDD<Operator> batches =
        input instanceof RowsRDD ours
            ? ours.batches(all)
            : Pipeline.transform(
                input,
                null,
                false,
                (rows, scope) -> Scala.single(new RowReader(rows, types, all, scope)));
    return Pipeline.transform(
        batches,
        null,
        false,
        (parts, scope) ->
            Scala.pulling(new CacheEncoder(Pipeline.joined(parts), types, scope)::next));
  }

  @Override
  public RDD<InternalRow> convertCachedBatchToInternalRow(
      RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
    List<Attribute> outputs = Scala.list(selected);
    return new RowsRDD(
        Layout.dataTypes(outputs), wanted -> decode(input, cached, Trees.pick(outputs, wanted)));
  }

  /** Spark's own test of a batch's statistics, for the columns that have them. */
  @Override
  public Function2<
          Object, scala.collection.Iterator<CachedBatch>, scala.collection.Iterator<CachedBatch>>
      buildFilter(Seq<Expression> predicates, Seq<Attribute> cached) {
    List<Expression> bounded =
        Scala.list(predicates).stream()
            .filter(
                test -> test.references().forall(column -> Layout.canCompare(column.dataType())))
            .toList();
    return new DefaultCachedBatchSerializer().buildFilter(Scala.seq(bounded), cached);
  }

  @Override
  public RDD<CachedBatch> convertColumnarBatchToCachedBatch(
      RDD<ColumnarBatch> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    throw noVectors();
  }

  @Override
  public RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
      RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
    throw noVectors();
  }

  private static RDD<Operator> decode(
      RDD<CachedBatch> input, Seq<Attribute> cached, List<Attribute> wanted) {
    List<Attribute> all = Scala.list(cached);
    int[] places = wanted.stream().mapToInt(column -> Trees.indexOf(all, column)).toArray();
    List<Type> types = Layout.typesOf(Layout.dataTypes(wanted));
    return Pipeline.transform(
        input,
        null,
        false,
        (batches, scope) ->
            Scala.single(
                decode(
                    batches,
                    places,
                    types.stream().map(type -> new BlockDecoder(List.of(type))).toList())));
  }

  private static Operator decode(
      scala.collection.Iterator<CachedBatch> batches, int[] places, List<BlockDecoder> decoders) {
    return () -> {
      if (!batches.hasNext()) {
        return null;
      }
      DefaultCachedBatch batch = (DefaultCachedBatch) batches.next();
      Column[] columns = new Column[places.length];
      Arrays.setAll(columns, i -> decoders.get(i).decode(batch.buffers()[places[i]]).columns[0]);
      return new Batch(columns, batch.numRows());
    };
  }

  private static UnsupportedOperationException noVectors() {
    return new UnsupportedOperationException("The cache neither takes nor gives Spark's vectors");
  }
}
