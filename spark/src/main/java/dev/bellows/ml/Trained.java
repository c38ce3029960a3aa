package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.score.Scorer;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.call.PerContext;
import dev.bellows.spark.learn.trees.SharedForest;
import java.io.Serializable;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;

/** A forest, and the forms in which a model and its copies score with it. */
public final class Trained implements Serializable {
  private static final long serialVersionUID = 1;

  final long gpuRows;

  private final Forest forest;
  private final SharedForest.Loaded loaded;
  private final PerContext<SharedForest> shared = new PerContext<>();

  Trained(Forest forest, long gpuRows) {
    this.forest = forest;
    loaded = new SharedForest.Loaded(forest);
    this.gpuRows = gpuRows;
  }

  static Trained imported(Forest forest, Fitting.Task task) {
    task.require(forest.goal().objective());
    return new Trained(forest, 0);
  }

  Forest forest() {
    return forest;
  }

  SharedForest shared(SparkContext context) {
    return shared.get(
        context, () -> new SharedForest(Shared.of(context, loaded), Devices.of(context)));
  }

  /** One row's raw scores. */
  float[] score(Vector vector, float missing) {
    int width = forest.schema().width();
    if (vector.size() != width) {
      throw new BadInputException(
          "The model takes " + width + " features, not " + vector.size() + ".");
    }
    SparseVector sparse = vector.toSparse();
    float[] values = new float[sparse.values().length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Features.clean((float) sparse.values()[i], missing);
    }
    Features row =
        new Features(
            1,
            width,
            values,
            new int[] {0, values.length},
            sparse.indices(),
            Features.clean(0, missing));
    return new Scorer(loaded.packed()).score(row, forest.startingScores(1, new float[0]));
  }

  double predict(Vector vector, float missing) {
    float[] value = score(vector, missing);
    forest.goal().objective().link.predict(value, value, 1, 1);
    return value[0];
  }
}
