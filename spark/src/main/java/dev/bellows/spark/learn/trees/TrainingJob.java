package dev.bellows.spark.learn.trees;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.Booster;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.TreeCheck;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.learn.gang.Gang;
import dev.bellows.spark.learn.gang.Worker;
import dev.bellows.spark.learn.input.Deal;
import dev.bellows.spark.task.SparkTaskScope;
import java.util.List;
import java.util.Optional;
import org.apache.spark.util.Utils;

/**
 * What each member of the team does. The deals are the training rows and, if there are any, those
 * for validation.
 */
record TrainingJob(Recipe recipe, List<Deal> deals, Placement placement) implements Gang.Job {
  private static final double MOST_OF_THE_HEAP = 0.9;

  @Override
  public void run(Team team, Worker worker) {
    Iterable<Examples> training = deals.get(0).open(team.member(), worker.task);
    Iterable<Examples> validation =
        deals.size() == 1 ? List.of() : deals.get(1).open(team.member(), worker.task);
    new Booster(
            team,
            recipe,
            new Host(worker, placement.openForLearning(worker::suspects)),
            training,
            validation)
        .train(TreeCheck::trusts);
  }

  private record Host(Worker worker, Offloader offloader) implements Booster.Host {
    /**
     * Spark makes room by moving cached blocks to disk. What it cannot grant may still fit the
     * heap.
     */
    @Override
    public void reserve(long bytes) {
      long needed = bytes * worker.membersInThisProcess();
      long heap = Runtime.getRuntime().maxMemory();
      if (needed > MOST_OF_THE_HEAP * heap) {
        throw new BadInputException(
            "Training needs about "
                + Utils.bytesToString(needed)
                + " on an executor whose heap is "
                + Utils.bytesToString(heap)
                + ". Use more executors, or give them more memory.");
      }
      TaskScope.Grant grant =
          new SparkTaskScope(worker.task, worker.task.partitionId(), spilled -> {}).openGrant();
      for (long asked = bytes; asked > 0 && !grant.tryResize(asked, () -> {}); ) {
        asked /= 2;
      }
    }

    @Override
    public Optional<Forest> checkpoint(long fingerprint) {
      return Optional.ofNullable(
          worker.ask(new Progress.Resume(fingerprint), Progress.Checkpoint.class).forest());
    }

    @Override
    public void completed(int round, Forest latest) {
      worker.ask(new Progress.Completed(round, latest), Boolean.class);
    }
  }
}
