package dev.bellows.ml;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Objective;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.gang.Slots;
import dev.bellows.spark.learn.input.BlockCache;
import dev.bellows.spark.learn.input.ExampleColumns;
import dev.bellows.spark.learn.input.ExampleSet;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.trees.Checkpoints;
import dev.bellows.spark.learn.trees.ModelFiles;
import dev.bellows.spark.learn.trees.Training;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What the three estimators of boosted trees share. */
final class Fitting {
  /** With fewer values than this each, workers would spend their time meeting. */
  private static final long VALUES_FOR_A_WORKER = 200_000;

  /** Past this, exchanging histograms costs more than further workers gain. */
  private static final int MOST_WORKERS = 64;

  private final BoostedTreesParams<?> params;
  private final Task task;
  private final Recipes recipes;

  /** The kind of estimator. */
  enum Task {
    CLASSIFICATION,
    REGRESSION,
    RANKING;

    Objective require(Objective objective) {
      Task suited =
          objective.classifies() ? CLASSIFICATION : objective.ranks() ? RANKING : REGRESSION;
      if (suited != this) {
        throw new BadInputException(
            "The objective " + objective + " is for " + suited + ", not for " + this + ".");
      }
      return objective;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Fitting(BoostedTreesParams<?> params, Task task) {
    this.params = params;
    this.task = task;
    recipes = new Recipes(params);
  }

  /** Checks the columns, and adds those that the model will. */
  StructType transformSchema(StructType schema) {
    columns(schema);
    return new Outputs(params, task == Task.CLASSIFICATION).appendTo(schema, 0);
  }

  Trained fit(Dataset<?> data, @Nullable Dataset<?> validation) {
    return BlockCache.inSessionOf(data, () -> read(data, validation));
  }

  private Trained read(Dataset<?> data, @Nullable Dataset<?> validation) {
    transformSchema(data.schema());
    Slots slots = new Slots(data.sparkSession().sparkContext());
    boolean stated = params.isSet(params.numWorkers());
    slots.require(stated ? params.getNumWorkers() : 0);
    int threads = params.getNthread() > 0 ? params.getNthread() : slots.coresOfATask();
    int partitions = threads * (stated ? params.getNumWorkers() : Math.max(1, slots.now()));
    try (ExampleSet training =
            ExampleSet.read(data, columns(data.schema()), partitions, "training data");
        ExampleSet held =
            validation == null
                ? null
                : ExampleSet.read(
                    validation, columns(validation.schema()), partitions, "evalDataset")) {
      long paying = Math.min(MOST_WORKERS, training.values() / VALUES_FOR_A_WORKER / threads);
      int workers =
          stated ? params.getNumWorkers() : (int) Math.max(1, Math.min(slots.now(), paying));
      return train(
          data, held == null ? List.of(training) : List.of(training, held), workers, threads);
    }
  }

  private Trained train(Dataset<?> data, List<ExampleSet> sets, int workers, int threads) {
    FeatureColumns features = Outputs.features(params, data.schema());
    float greatestLabel = sets.stream().map(ExampleSet::greatestLabel).reduce(0f, Math::max);
    Recipe recipe = recipes.recipe(objective(), sets.get(0).width(), greatestLabel, features);
    for (ExampleSet set : sets) {
      if (set.width() != recipe.schema().width()) {
        throw features.wrongWidth(recipe.schema().width(), set.width());
      } else if (set.margins() != 0 && set.margins() != recipe.goal().outputs()) {
        throw new BadInputException(
            "The column '"
                + params.getBaseMarginCol()
                + "' must hold "
                + recipe.goal().outputs()
                + " scores in each row, not "
                + set.margins()
                + ".");
      }
    }
    SparkContext context = data.sparkSession().sparkContext();
    Optional<Checkpoints> checkpoints =
        Optional.of(params.getCheckpointPath())
            .filter(path -> !path.isBlank() && params.getCheckpointInterval() > 0)
            .map(path -> new Checkpoints(ModelFiles.of(data.sparkSession()), path, recipe));
    Devices devices = Devices.of(context).onCpu(params.getDevice().equals("cpu"));
    Forest forest =
        new Training(recipe, sets, devices.placement(), checkpoints, params.getCheckpointInterval())
            .run(context, workers, threads);
    return new Trained(forest, devices.gpuRows());
  }

  private Optional<Objective> objective() {
    return recipes
        .statedObjective()
        .map(task::require)
        .or(
            () ->
                task == Task.CLASSIFICATION
                    ? Optional.empty()
                    : Optional.of(task == Task.RANKING ? Objective.NDCG : Objective.SQUARED_ERROR));
  }

  private ExampleColumns columns(StructType schema) {
    if (params.getGroupCol().isEmpty() == (task == Task.RANKING)) {
      throw new BadInputException("A ranker needs a groupCol, and no other estimator takes one.");
    }
    FeatureColumns.requireNumbers(schema, params.getLabelCol());
    return new ExampleColumns(
        Outputs.features(params, schema),
        params.getLabelCol(),
        recipes.labelBounds(objective()),
        params.table().find(params.weightCol()).orElse(""),
        Outputs.margins(params, schema),
        params.getGroupCol());
  }
}
