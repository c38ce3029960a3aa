package dev.bellows.ml;

import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.sql.Dataset;

/** What the three estimators of boosted trees share. */
public interface BoostedTreesEstimator<T> extends BoostedTreesParams<T>, DefaultParamsWritable {
  /**
   * Rows that are measured after each round, and that early stopping watches. They are not saved.
   */
  @SuppressWarnings("unchecked")
  default T setEvalDataset(Dataset<?> rows) {
    table().evalDataset = rows;
    return (T) this;
  }
}
