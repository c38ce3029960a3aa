package dev.bellows.ml;

import dev.bellows.spark.learn.trees.ModelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import scala.Option;

/**
 * A saved model is a folder: Spark's {@code metadata}, and the forest as {@code data/model.json}.
 */
final class ForestStore {
  private ForestStore() {}

  private static Path fileIn(String folder) {
    return new Path(folder, "data/model.json");
  }

  static final class Writer extends MLWriter {
    private final BoostedTreesModel<?> model;

    Writer(BoostedTreesModel<?> model) {
      this.model = model;
    }

    /** The user's functions served only to train it, so a model is saved without them. */
    @Override
    public void saveImpl(String path) {
      BoostedTreesModel<?> plain = (BoostedTreesModel<?>) model.copy(ParamMap.empty());
      DefaultParamsWriter.saveMetadata(
          plain.clear(plain.customObj()).clear(plain.customEval()), path, sparkSession());
      try {
        ModelFiles.of(sparkSession()).write(fileIn(path), model.trained().forest());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static final class Reader<M extends Params> extends MLReader<M> {
    private final Class<M> type;
    private final BiFunction<String, Trained, M> maker;

    Reader(Class<M> type, BiFunction<String, Trained, M> maker) {
      this.type = type;
      this.maker = maker;
    }

    @Override
    public M load(String path) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(path, sparkSession(), type.getName());
      try {
        M model =
            maker.apply(
                metadata.uid(), new Trained(ModelFiles.of(sparkSession()).read(fileIn(path)), 0));
        metadata.getAndSetParams(model, Option.empty());
        return model;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
