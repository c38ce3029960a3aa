package dev.bellows.ml;

import dev.bellows.bridge.EstimatorShell;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.BlockCache;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.PointColumn;
import dev.bellows.spark.learn.input.PointSet;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;

/** Exact nearest neighbours. It is fitted to the items, and its model transforms queries. */
public final class NearestNeighbors extends EstimatorShell<NearestNeighborsModel>
    implements NearestNeighborsParams<NearestNeighbors>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;

  private static final long SHARD_BYTES = 128 << 20;

  /** A shard takes about four times its size while it is built or decoded. */
  private static final int SHARDS_IN_A_HEAP = 32;

  private final ParamTable table = new ParamTable(this);

  public NearestNeighbors() {
    this(Identifiable.randomUID("knn"));
  }

  public NearestNeighbors(String uid) {
    super(uid);
    params();
  }

  public static MLReader<NearestNeighbors> read() {
    return new DefaultParamsReader<>();
  }

  public static NearestNeighbors load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public NearestNeighbors copy(ParamMap extra) {
    return table.copy(extra);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    StructOutputs.points(schema, getFeaturesCol(), getMetric());
    return NearestNeighborsModel.outputs(this).appendTo(schema);
  }

  @Override
  public NearestNeighborsModel fit(Dataset<?> data) {
    PointColumn source = StructOutputs.points(data.schema(), getFeaturesCol(), getMetric());
    String id = getIdCol().isEmpty() ? NearestNeighborsModel.OWN_ID : getIdCol();
    Dataset<Row> items =
        getIdCol().isEmpty()
            ? data.withColumn(id, functions.monotonically_increasing_id())
            : data.toDF();
    return copyValues(
        new NearestNeighborsModel(uid(), index(items, id, source)).setParent(this),
        ParamMap.empty());
  }

  static NearestNeighborsModel.Items index(Dataset<Row> items, String id, PointColumn source) {
    if (!(FeatureColumns.typeOf(items.schema(), id) instanceof IntegralType)) {
      throw new BadInputException("The column '" + id + "' must hold whole numbers.");
    }
    SparkContext context = items.sparkSession().sparkContext();
    long heap =
        Math.min(
            Runtime.getRuntime().maxMemory(),
            context.isLocal() ? Long.MAX_VALUE : (long) context.executorMemory() << 20);
    long shardBytes = Math.min(SHARD_BYTES, heap / SHARDS_IN_A_HEAP);
    return BlockCache.inSessionOf(
        items,
        () -> {
          try (PointSet set = PointSet.read(items, source, id)) {
            List<Shared<Index>> shards = new ArrayList<>();
            boolean few = 8 * set.rows() * (set.width() + 1) < heap / 8;
            set.forEachPiece(
                shardBytes,
                piece -> {
                  Index index =
                      new Index(
                          source.distance(),
                          piece.points(),
                          piece.ids(),
                          new int[piece.ids().length]);
                  shards.add(few ? Shared.of(context, index) : Shared.spillable(context, index));
                });
            return new NearestNeighborsModel.Items(
                items,
                id,
                source,
                List.copyOf(shards),
                set.rows(),
                set.width(),
                Devices.of(context));
          }
        });
  }
}
