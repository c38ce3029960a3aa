package dev.bellows.learn.trees;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.data.Draws;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.bins.Bins;
import dev.bellows.learn.trees.bins.CutFinder;
import dev.bellows.learn.trees.bins.Layout;
import dev.bellows.learn.trees.grow.Gradients;
import dev.bellows.learn.trees.grow.Grower;
import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.loss.BaseScores;
import dev.bellows.learn.trees.loss.Loss;
import dev.bellows.learn.trees.loss.Metric;
import dev.bellows.learn.trees.loss.Scores;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Tree;
import dev.bellows.learn.trees.score.PackedForest;
import dev.bellows.learn.trees.score.Scorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in training. Every member gets the same model, whatever the size of the team.
 */
public final class Booster {
  /** A row's targets, gradients, leaf and place in the order. */
  private static final int STATE_BYTES = 44;

  private final Team team;
  private final Recipe recipe;
  private final Host host;
  private final Iterable<Examples> training;
  private final List<Examples> validation = new ArrayList<>();

  /** What training needs of the process that it runs in. */
  public interface Host {
    Offloader offloader();

    /** Is told what this member is about to allocate. It may refuse, by throwing. */
    default void reserve(long bytes) {}

    /** What was trained before on data with this fingerprint. All members must get the same. */
    default Optional<Forest> checkpoint(long fingerprint) {
      return Optional.empty();
    }

    /** Is told of each round, on the first member only. The forest has just that round. */
    default void completed(int round, Forest latest) {}
  }

  /** The training rows are read several times. */
  public Booster(
      Team team,
      Recipe recipe,
      Host host,
      Iterable<Examples> training,
      Iterable<Examples> validation) {
    this.team = team;
    this.recipe = recipe;
    this.host = host;
    this.training = training;
    validation.forEach(this.validation::add);
  }

  /** Gives all rounds, even those past the best. */
  public Forest train(Predicate<Device> check) {
    CutFinder cuts =
        new CutFinder(team, recipe.schema(), recipe.growth().maxBins(), recipe.absent());
    List<Targets> parts = new ArrayList<>();
    for (Examples block : training) {
      cuts.count(block.features());
      parts.add(block.targets());
    }
    Targets targets = Targets.join(parts);
    parts.clear();
    Targets held = Targets.join(validation.stream().map(Examples::targets).toList());
    long[] totals =
        team.sum(targets.rows(), held.rows(), targets.fingerprint(), held.fingerprint());
    Forest start =
        host.checkpoint(Draws.of(totals[2], totals[3]))
            .map(recipe::resume)
            .orElseGet(() -> untrained(targets));
    Layout layout =
        new Layout(
            cuts.find(training, targets), recipe.schema().width(), totals[0], recipe.absent());
    host.reserve(
        targets.rows()
            * (layout.bytesForARow(totals[0])
                + STATE_BYTES
                + 2L * Float.BYTES * recipe.goal().outputs()));
    Gradients gradients = new Gradients(team, targets.rows(), totals[0]);
    try (Grower grower =
        new Grower(
            team,
            recipe.growth(),
            new Bins(layout, training, targets.rows()),
            gradients,
            host.offloader(),
            check)) {
      return new Rounds(
              start,
              new Scores(start, targets),
              totals[1] == 0 ? null : new Scores(start, held),
              gradients,
              grower)
          .run();
    }
  }

  private Forest untrained(Targets targets) {
    Goal goal = recipe.goal();
    Float given = recipe.baseScore();
    List<Float> bases =
        given == null
            ? BaseScores.of(team, goal, targets)
            : Collections.nCopies(goal.outputs(), given);
    return new Forest(goal, recipe.schema(), bases, List.of());
  }

  private void addTrees(List<Tree> trees, Iterable<Examples> data, Scores scores) {
    if (!trees.isEmpty()) {
      Scorer scorer = new Scorer(new PackedForest(trees, recipe.schema().width()));
      int first = 0;
      for (Examples block : data) {
        scorer.add(block.features(), scores.raw, first, scores.targets.rows());
        first += block.features().rows();
      }
    }
    scores.predict();
  }

  private final class Rounds {
    private final Forest start;
    private final Scores scores;
    private final @Nullable Scores held;
    private final Gradients gradients;
    private final Grower grower;
    private final Loss loss;
    private final List<Metric> metrics = recipe.metrics();

    Rounds(Forest start, Scores scores, @Nullable Scores held, Gradients gradients, Grower grower) {
      this.start = start;
      this.scores = scores;
      this.held = held;
      this.gradients = gradients;
      this.grower = grower;
      loss = new Loss(team, recipe.goal(), scores, recipe.customObjective());
    }

    Forest run() {
      addTrees(start.trees(), training, scores);
      if (held != null) {
        addTrees(start.trees(), validation, held);
      }
      List<Forest.Round> done = new ArrayList<>(start.rounds());
      while (!recipe.isFinished(done)) {
        List<Tree> trees = growRound(Draws.of(recipe.growth().seed(), done.size()));
        Map<String, Double> measured = new TreeMap<>();
        scores.predict();
        metrics.forEach(
            metric ->
                measured.put(Recipe.TRAINING + metric.name(), metric.measure().of(team, scores)));
        Scores validated = held;
        if (validated != null) {
          addTrees(trees, validation, validated);
          metrics.forEach(
              metric ->
                  measured.put(
                      Recipe.VALIDATION + metric.name(), metric.measure().of(team, validated)));
        }
        Forest.Round round = new Forest.Round(trees, measured);
        if (team.member() == 0) {
          host.completed(done.size(), start.with(List.of(round)));
        }
        done.add(round);
      }
      return start.with(done);
    }

    /** A forest's trees all fit the same scores, so they are added only after the last. */
    private List<Tree> growRound(long roundKey) {
      Growth growth = recipe.growth();
      List<Tree> trees = new ArrayList<>();
      loss.startRound();
      for (int output = 0; output < recipe.goal().outputs(); output++) {
        int first = output * scores.targets.rows();
        float[] sums =
            growth.parallelTrees() == 1
                ? scores.raw
                : Arrays.copyOfRange(scores.raw, first, first + scores.targets.rows());
        for (int i = 0; i < growth.parallelTrees(); i++) {
          long key = Draws.of(roundKey, trees.size());
          loss.differentiate(output, gradients.gradients, gradients.hessians);
          gradients.sample(scores.targets.keys(), growth.rowShare(), key);
          trees.add(grower.grow(output, key, loss::refit));
          addLeaves(
              trees.get(trees.size() - 1).values(),
              grower.leaves,
              sums,
              growth.parallelTrees() == 1 ? first : 0);
        }
        if (growth.parallelTrees() > 1) {
          System.arraycopy(sums, 0, scores.raw, first, sums.length);
        }
      }
      return trees;
    }

    private static void addLeaves(float[] values, int[] leaves, float[] sums, int first) {
      for (int row = 0; row < leaves.length; row++) {
        sums[first + row] += values[leaves[row]];
      }
    }
  }
}
