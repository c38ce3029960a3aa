package dev.bellows.ml;

import dev.bellows.spark.learn.trees.ModelFiles;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;

/** A saved forest is {@code data/model.json}. */
final class ForestStore {
  private ForestStore() {}

  /** The user's functions served only to train it, so a model is saved without them. */
  static MLWriter writer(BoostedTreesModel<?> model) {
    BoostedTreesModel<?> plain = (BoostedTreesModel<?>) model.copy(ParamMap.empty());
    return new StageStore.Writer(
        plain.clear(plain.customObj()).clear(plain.customEval()),
        Map.of(),
        (spark, path) -> ModelFiles.of(spark).write(fileIn(path), model.trained().forest()));
  }

  static <M extends Params> MLReader<M> reader(
      Class<M> type, BiFunction<String, Trained, M> maker) {
    return new StageStore.Reader<>(
        type,
        (spark, path, uid, own) ->
            maker.apply(uid, new Trained(ModelFiles.of(spark).read(fileIn(path)), 0)));
  }

  private static Path fileIn(String folder) {
    return new Path(folder, "data/model.json");
  }
}
