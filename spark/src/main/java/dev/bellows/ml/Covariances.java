package dev.bellows.ml;

import dev.bellows.learn.linear.Covariance;
import dev.bellows.spark.learn.input.InstanceSet;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;

/** Finds the covariance of a DataFrame's rows in one read, which caches nothing. */
final class Covariances {
  /** Each task's result has the square of this many doubles. */
  private static final int MOST_FEATURES = 1024;

  private static final long MOST_ON_THE_DRIVER = 32 << 20;

  private Covariances() {}

  /** A label, if one is named, comes after the features. */
  static Covariance of(Dataset<?> data, String features, String label, String weight) {
    int extra = label.isEmpty() ? 0 : 1;
    InstanceSet.Survey<Covariance> survey =
        (found, pile) -> {
          long all = (long) pile.width() * pile.width() * TaskContext.get().numPartitions();
          Fallback.require(
              pile.width() <= MOST_FEATURES && all <= MOST_ON_THE_DRIVER,
              "The partitions' covariances are too large to gather.");
          Covariance covariance = found == null ? new Covariance(pile.width() + extra) : found;
          covariance.add(pile);
          return covariance;
        };
    try (InstanceSet<Covariance> set =
        InstanceSet.read(
            data,
            new InstanceSet.Source(features, label, weight, InstanceSet.Form.DENSE, true),
            survey)) {
      Covariance all = set.findings.stream().reduce(Covariance::merge).orElseThrow();
      Fallback.require(
          all.correction() > 0 && all.correction() < 1e9, "At most one row has any weight.");
      return all;
    }
  }
}
