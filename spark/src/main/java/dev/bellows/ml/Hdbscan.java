package dev.bellows.ml;

import dev.bellows.bridge.EstimatorShell;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.hdbscan.Density;
import dev.bellows.learn.hdbscan.Distinct;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.BlockCache;
import dev.bellows.spark.learn.input.PointColumn;
import dev.bellows.spark.learn.input.PointSet;
import dev.bellows.spark.learn.neighbors.SparkSearches;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/** HDBSCAN, from the exact minimum spanning tree of mutual reachability. */
public final class Hdbscan extends EstimatorShell<HdbscanModel>
    implements HdbscanParams<Hdbscan>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;

  private static final long PIECE_BYTES = 64 << 20;

  /** An input that Spark thinks larger is counted before it is cached. */
  private static final long SURELY_SMALL_BYTES = 256 << 20;

  /** What the driver holds for each row, beside its values. */
  private static final int BYTES_FOR_A_ROW = 200;

  /** The values are held as fetched, made distinct, indexed, and broadcast. */
  private static final int COPIES = 4;

  private static final long MOST_BROADCAST_BYTES = 1_500_000_000;

  private final ParamTable table = new ParamTable(this);

  public Hdbscan() {
    this(Identifiable.randomUID("hdbscan"));
  }

  public Hdbscan(String uid) {
    super(uid);
    params();
  }

  public static MLReader<Hdbscan> read() {
    return new DefaultParamsReader<>();
  }

  public static Hdbscan load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public Hdbscan copy(ParamMap extra) {
    return table.copy(extra);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    StructOutputs.points(schema, getFeaturesCol(), getMetric());
    return HdbscanModel.outputs(this).appendTo(schema);
  }

  @Override
  public HdbscanModel fit(Dataset<?> data) {
    transformSchema(data.schema());
    PointColumn source = StructOutputs.points(data.schema(), getFeaturesCol(), getMetric());
    SparkContext context = data.sparkSession().sparkContext();
    return BlockCache.inSessionOf(
        data,
        () -> {
          Devices devices = Devices.of(context);
          Density.Indexed indexed =
              Density.Indexed.of(source.distance(), Distinct.of(fetch(data, source)));
          Density density =
              SparkSearches.fit(
                  context, indexed, HdbscanModel.samplesOf(this), getAlpha(), devices);
          return copyValues(
              new HdbscanModel(uid(), new HdbscanModel.Fitted(density, this, devices.gpuRows()))
                  .setParent(this),
              ParamMap.empty());
        });
  }

  private Points fetch(Dataset<?> data, PointColumn source) {
    if (data.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue()
        > SURELY_SMALL_BYTES) {
      try (PointSet first = PointSet.read(data.limit(1), source, "")) {
        requireRoom(data.count(), first.width());
      }
    }
    try (PointSet set = PointSet.read(data, source, "")) {
      requireRoom(set.rows(), set.width());
      if (set.rows() < HdbscanModel.samplesOf(this)) {
        throw new BadInputException(
            "minSamples is "
                + HdbscanModel.samplesOf(this)
                + ", and there are only "
                + set.rows()
                + " rows.");
      }
      List<PointSet.Piece> pieces = new ArrayList<>();
      set.forEachPiece(PIECE_BYTES, pieces::add);
      return PointSet.Piece.join(set.width(), pieces).points();
    }
  }

  private static void requireRoom(long rows, int width) {
    long byHeap =
        Runtime.getRuntime().maxMemory() * 3 / 4 / (8L * COPIES * width + BYTES_FOR_A_ROW);
    long byBroadcast =
        Math.min(Distinct.MAX_ROWS - 1, MOST_BROADCAST_BYTES / (10L * width + BYTES_FOR_A_ROW / 2));
    if (rows > Math.min(byHeap, byBroadcast)) {
      throw new BadInputException(
          "Hdbscan can fit "
              + Math.min(byHeap, byBroadcast)
              + " rows of "
              + width
              + " features, and there are "
              + rows
              + ". Fit a sample and transform the rest"
              + (byHeap < byBroadcast ? ", or give the driver more memory." : "."));
    }
  }
}
