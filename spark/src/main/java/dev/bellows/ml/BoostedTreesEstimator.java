package dev.bellows.ml;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.ml.util.MLWritable;

/** What the three estimators of boosted trees share. */
public interface BoostedTreesEstimator<T> extends BoostedTreesParams<T>, DefaultParamsWritable {
  /** Rows that are measured after each round, and that early stopping watches. They are not saved. */
  @SuppressWarnings("unchecked")
  default T setEvalDataset(Dataset<?> rows) {
    table().evalDataset = rows;
    return (T) this;
  }
}
