package dev.bellows.ml;

import dev.bellows.bridge.ModelShell;
import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.hdbscan.CondensedTree;
import dev.bellows.learn.hdbscan.Density;
import dev.bellows.learn.hdbscan.DensityFile;
import dev.bellows.learn.hdbscan.Labelling;
import dev.bellows.learn.hdbscan.Placer;
import dev.bellows.learn.hdbscan.Selection;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.call.PerContext;
import dev.bellows.spark.learn.input.PointColumn;
import dev.bellows.spark.learn.neighbors.Placing;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A fitted hierarchy. The parameters of selection may be changed, with no new fit; the metric,
 * {@code alpha} and {@code minSamples} stay as they were.
 */
public final class HdbscanModel extends ModelShell<HdbscanModel>
    implements HdbscanParams<HdbscanModel>, MLWritable {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);
  private final Fitted fitted;
  private transient @Nullable Selected selected;

  record Fitted(Density density, int samples, double alpha, long gpuRows) implements Serializable {
    Fitted(Density density, HdbscanParams<?> params, long gpuRows) {
      this(density, samplesOf(params), params.getAlpha(), gpuRows);
    }
  }

  private record Selected(
      Selection selection,
      CondensedTree tree,
      Labelling labelling,
      PerContext<Shared<Placer>> placer) {}

  HdbscanModel(String uid, Fitted fitted) {
    super(uid);
    this.fitted = fitted;
    params();
  }

  public static MLReader<HdbscanModel> read() {
    return new StageStore.Reader<>(
        HdbscanModel.class,
        (spark, path, uid, own) -> {
          try (DataInputStream input =
              new DataInputStream(
                  new BufferedInputStream(systemOf(spark, path).open(fileIn(path))))) {
            Density density = DensityFile.read(Distance.valueOf(own.apply("metric")), input);
            return new HdbscanModel(
                uid,
                new Fitted(
                    density,
                    Integer.parseInt(own.apply("minSamples")),
                    Double.parseDouble(own.apply("alpha")),
                    0));
          }
        });
  }

  public static HdbscanModel load(String path) {
    return read().load(path);
  }

  static int samplesOf(HdbscanParams<?> params) {
    return params.getMinSamples() == 0 ? params.getMinClusterSize() : params.getMinSamples();
  }

  static StructOutputs outputs(HdbscanParams<?> params) {
    return new StructOutputs(
        Placing.TYPE,
        List.of(
            params.getPredictionCol(), params.getProbabilityCol(), params.getOutlierScoreCol()));
  }

  @Override
  public ParamTable table() {
    return table;
  }

  public int numClusters() {
    return selected().labelling.persistence().length;
  }

  /** For each cluster, from 0 to 1. */
  public double[] clusterPersistence() {
    return selected().labelling.persistence().clone();
  }

  /**
   * The points that GPUs searched for in fitting, counted at each search; 0 for a model that was
   * loaded.
   */
  public long gpuRows() {
    return fitted.gpuRows;
  }

  /** A fitted point gets its label. Any other is placed among those, and changes none of them. */
  @Override
  public Dataset<Row> transform(Dataset<?> data) {
    SparkContext context = data.sparkSession().sparkContext();
    Selected now = selected();
    return place(data, outputs(this), now.placer.get(context, () -> share(context, now.labelling)));
  }

  /** Adds just the prediction of DBSCAN at a distance, in which border points are noise. */
  public Dataset<Row> dbscan(Dataset<?> data, double distance) {
    if (!(distance > 0)) {
      throw new BadInputException("The distance of a cut must be above 0, not " + distance + ".");
    }
    Labelling cut = selected().labelling.cutAt(fitted.density, distance, getMinClusterSize());
    return place(
        data,
        new StructOutputs(Placing.TYPE, List.of(getPredictionCol())),
        share(data.sparkSession().sparkContext(), cut));
  }

  /**
   * The distinct points: {@code id}, {@code features}, {@code rows}, {@code coreDistance} and
   * {@code label}.
   */
  public Dataset<Row> points() {
    return frames().points(selected().labelling);
  }

  /** Between the points' ids: {@code from}, {@code to} and {@code distance}, in ascending order. */
  public Dataset<Row> minimumSpanningTree() {
    return frames().spanningTree();
  }

  /**
   * The merges, numbered on from the points: {@code id}, {@code left}, {@code right}, {@code
   * distance} and {@code size}.
   */
  public Dataset<Row> singleLinkageTree() {
    return frames().singleLinkage();
  }

  /**
   * With clusters numbered on from the points: {@code parent}, {@code child}, {@code lambda} and
   * {@code size}.
   */
  public Dataset<Row> condensedTree() {
    return frames().condensed(selected().tree);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    pointsOf(schema);
    return outputs(this).appendTo(schema);
  }

  @Override
  public HdbscanModel copy(ParamMap extra) {
    return copyValues(new HdbscanModel(uid(), fitted), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    Map<String, String> own =
        Map.of(
            "metric",
            fitted.density.index().distance.name(),
            "minSamples",
            String.valueOf(fitted.samples),
            "alpha",
            String.valueOf(fitted.alpha));
    return new StageStore.Writer(
        this,
        own,
        (spark, path) -> {
          try (DataOutputStream output =
              new DataOutputStream(
                  new BufferedOutputStream(systemOf(spark, path).create(fileIn(path))))) {
            DensityFile.write(fitted.density, output);
          }
        });
  }

  private static Path fileIn(String folder) {
    return new Path(folder, "data/density");
  }

  private static FileSystem systemOf(SparkSession spark, String path) throws IOException {
    return new Path(path).getFileSystem(spark.sessionState().newHadoopConf());
  }

  private HierarchyFrames frames() {
    return new HierarchyFrames(SparkSession.active(), fitted.density);
  }

  private PointColumn pointsOf(StructType schema) {
    return PointColumn.of(schema, getFeaturesCol(), fitted.density.index().distance);
  }

  private Shared<Placer> share(SparkContext context, Labelling labelling) {
    return Shared.of(context, new Placer(fitted.density, labelling, fitted.samples, fitted.alpha));
  }

  private Dataset<Row> place(Dataset<?> data, StructOutputs outputs, Shared<Placer> placer) {
    PointColumn source = pointsOf(data.schema());
    return outputs.appendTo(
        data,
        new Placing(placer, source, Devices.of(data.sparkSession().sparkContext()))
            .of(data, List.of(source.column())));
  }

  private synchronized Selected selected() {
    if (StructOutputs.distanceOf(getMetric()) != fitted.density.index().distance
        || getAlpha() != fitted.alpha
        || (getMinSamples() != 0 && getMinSamples() != fitted.samples)) {
      throw new BadInputException(
          "The metric, alpha and minSamples cannot change once the model is fitted.");
    }
    Selection wanted =
        new Selection(
            getMinClusterSize(),
            getClusterSelectionMethod().equals("leaf"),
            getClusterSelectionEpsilon(),
            getMaxClusterSize(),
            getAllowSingleCluster());
    if (selected == null || !selected.selection.equals(wanted)) {
      CondensedTree tree = new CondensedTree(fitted.density, wanted.leastSize());
      selected = new Selected(wanted, tree, Labelling.of(tree, wanted), new PerContext<>());
    }
    return selected;
  }
}
