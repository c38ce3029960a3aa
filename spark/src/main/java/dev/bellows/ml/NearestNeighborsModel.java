package dev.bellows.ml;

import dev.bellows.bridge.ModelShell;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.PointColumn;
import dev.bellows.spark.learn.neighbors.Neighboring;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** Indexed items. The metric and the ids stay as they were fitted. */
public final class NearestNeighborsModel extends ModelShell<NearestNeighborsModel>
    implements NearestNeighborsParams<NearestNeighborsModel>, MLWritable {
  /** The column that numbers items which have no {@code idCol}. */
  public static final String OWN_ID = "item_id";

  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);
  private final Items items;

  record Items(
      Dataset<Row> rows,
      String id,
      PointColumn source,
      List<Shared<Index>> shards,
      long count,
      int width,
      Devices devices)
      implements Serializable {}

  NearestNeighborsModel(String uid, Items items) {
    super(uid);
    this.items = items;
    params();
  }

  public static MLReader<NearestNeighborsModel> read() {
    return new StageStore.Reader<>(
        NearestNeighborsModel.class,
        (spark, path, uid, own) -> {
          Dataset<Row> rows = spark.read().parquet(new Path(path, "data").toString());
          PointColumn source =
              StructOutputs.points(rows.schema(), own.apply("featuresCol"), own.apply("metric"));
          return new NearestNeighborsModel(
              uid, NearestNeighbors.index(rows, own.apply("idCol"), source));
        });
  }

  public static NearestNeighborsModel load(String path) {
    return read().load(path);
  }

  static StructOutputs outputs(NearestNeighborsParams<?> params) {
    return new StructOutputs(
        Neighboring.TYPE, List.of(params.getIndicesCol(), params.getDistancesCol()));
  }

  @Override
  public ParamTable table() {
    return table;
  }

  /** With their ids. */
  public Dataset<Row> items() {
    return items.rows;
  }

  /** The queries that GPUs have searched a shard for. */
  public long gpuRows() {
    return items.devices.gpuRows();
  }

  /** Adds each query's nearest items, from the nearest; all items if there are fewer than k. */
  @Override
  public Dataset<Row> transform(Dataset<?> queries) {
    return outputs(this).appendTo(queries, neighborsOf(queries));
  }

  /**
   * A row for each query and each of its nearest items: {@code query} and {@code item}, as structs,
   * and {@code distance}.
   */
  public Dataset<Row> join(Dataset<?> queries) {
    Dataset<Row> pairs =
        queries
            .select(
                functions.struct(functions.col("*")).as("query"), neighborsOf(queries).as("found"))
            .selectExpr(
                "query", "inline(arrays_zip(found.indices, found.distances)) AS (id, distance)");
    return pairs
        .join(
            items.rows.select(
                functions.col(items.id).cast("long").as("id"),
                functions.struct(functions.col("*")).as("item")),
            "id")
        .select("query", "item", "distance");
  }

  @Override
  public StructType transformSchema(StructType schema) {
    pointsOf(schema);
    return outputs(this).appendTo(schema);
  }

  @Override
  public NearestNeighborsModel copy(ParamMap extra) {
    return copyValues(new NearestNeighborsModel(uid(), items), extra).setParent(parent());
  }

  /** The items are saved as Parquet, and indexed again as they are loaded. */
  @Override
  public MLWriter write() {
    Map<String, String> own =
        Map.of(
            "idCol",
            items.id,
            "featuresCol",
            items.source.source().names().get(0),
            "metric",
            items.source.distance().name());
    return new StageStore.Writer(
        this, own, (spark, path) -> items.rows.write().parquet(new Path(path, "data").toString()));
  }

  private PointColumn pointsOf(StructType schema) {
    if (StructOutputs.distanceOf(getMetric()) != items.source.distance()) {
      throw new BadInputException("The metric cannot change once the items are fitted.");
    }
    return PointColumn.of(schema, getFeaturesCol(), items.source.distance());
  }

  private Column neighborsOf(Dataset<?> queries) {
    PointColumn source = pointsOf(queries.schema());
    return new Neighboring(
            items.shards, items.width, (int) Math.min(getK(), items.count), source, items.devices)
        .of(queries, List.of(source.column()));
  }
}
