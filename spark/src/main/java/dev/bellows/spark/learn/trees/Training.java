package dev.bellows.spark.learn.trees;

import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.learn.gang.Gang;
import dev.bellows.spark.learn.input.ExampleSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkContext;

/** The driver's part in training a forest. */
public final class Training implements Gang.Leader {
  private final Recipe recipe;
  private final List<ExampleSet> sets;
  private final Placement placement;
  private final Progress progress;
  private final int checkpointInterval;

  /** The sets are the training rows and, if there are any, those for validation. */
  public Training(
      Recipe recipe,
      List<ExampleSet> sets,
      Placement placement,
      Optional<Checkpoints> checkpoints,
      int checkpointInterval) {
    this.recipe = recipe;
    this.sets = sets;
    this.placement = placement;
    this.checkpointInterval = checkpointInterval;
    progress = new Progress(recipe, checkpoints);
  }

  public Forest run(SparkContext context, int workers, int threads) {
    try {
      new Gang(context, this, workers, threads).run();
    } finally {
      if (!isFinished()) {
        progress.saveAfter(1);
      }
    }
    progress.discardFile();
    return recipe.conclude(progress.forest());
  }

  @Override
  public Gang.Job jobFor(int members) {
    return new TrainingJob(recipe, sets.stream().map(set -> set.deal(members)).toList(), placement);
  }

  @Override
  public Object answer(Object question) {
    return progress.answer(question);
  }

  @Override
  public long progress() {
    return progress.rounds();
  }

  @Override
  public boolean isFinished() {
    return progress.isFinished();
  }

  @Override
  public void tend() {
    progress.saveAfter(checkpointInterval);
  }
}
