package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.Settings;
import dev.bellows.spark.learn.input.BlockCache;
import java.util.function.Supplier;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.shared.HasWeightCol;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs MLlib's own code for whatever ours declines, so that unusual input gives just what MLlib
 * gives.
 */
final class Fallback {
  private static final Logger LOG = LoggerFactory.getLogger(Fallback.class);

  private Fallback() {}

  static <M> M fit(Params estimator, Dataset<?> data, Supplier<M> ours, Supplier<M> stock) {
    try {
      return BlockCache.inSessionOf(
          data,
          () -> {
            require(Settings.enabled(SQLConf.get()), "Bellows is switched off.");
            return ours.get();
          });
    } catch (BadInputException e) {
      LOG.warn("MLlib fits {} itself. {}", estimator.uid(), e.getMessage());
      return stock.get();
    }
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new BadInputException(otherwise);
    }
  }

  static String weightColumn(HasWeightCol estimator) {
    return estimator.isSet(estimator.weightCol()) ? estimator.getWeightCol() : "";
  }
}
