package dev.bellows.learn.trees;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.data.Draws;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.device.DeviceCheck;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.ForestJson;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Objective;
import dev.bellows.learn.trees.score.PackedForest;
import dev.bellows.learn.trees.score.Scorer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Trusts a device with trees once it has trained and scored a small sample just as the CPU does.
 */
public final class TreeCheck {
  private static final DeviceCheck<?> CHECK =
      new DeviceCheck<>("boosted trees", TreeCheck::outcome, Object::equals);
  private static final int ROWS = 1500;
  private static final int WIDTH = 20;

  private TreeCheck() {}

  /** Makes the check at the first call for a device. */
  public static boolean trusts(Device device) {
    return CHECK.test(device);
  }

  private static List<Object> outcome(Offloader offloader) {
    Examples sample = sample();
    List<String> types =
        IntStream.range(0, WIDTH).mapToObj(feature -> feature == 1 ? "c" : "q").toList();
    Recipe recipe =
        new Recipe(
            Goal.of(Objective.SQUARED_ERROR, 1),
            Growth.USUAL,
            new Forest.Schema(WIDTH, List.of(), types),
            0,
            null,
            1,
            0,
            List.of(),
            null,
            null,
            null);
    Forest forest =
        new Booster(Team.alone(), recipe, () -> offloader, List.of(sample), List.of())
            .train(device -> true);
    float[] scores =
        new Scorer(new PackedForest(forest.trees(), WIDTH), offloader, device -> true)
            .score(sample.features(), new float[ROWS]);
    return List.of(ByteBuffer.wrap(ForestJson.write(forest)), FloatBuffer.wrap(scores));
  }

  /** Has missing values, categories and a sparse feature, on all of which the label depends. */
  private static Examples sample() {
    float[] values = new float[ROWS * WIDTH];
    float[] labels = new float[ROWS];
    for (int row = 0; row < ROWS; row++) {
      for (int feature = 0; feature < WIDTH; feature++) {
        int draw = Math.floorMod(Draws.of(row, feature), 30);
        float value = feature == 2 ? Math.max(0, draw - 26) : draw;
        values[row * WIDTH + feature] = feature == 0 && draw == 0 ? Float.NaN : value;
        labels[row] +=
            feature == 1 ? 9 * (draw % 3) : feature == 2 ? 20 * value : value / (1 + feature % 19);
      }
    }
    return new Examples(
        Features.dense(ROWS, WIDTH, values, 0),
        new Targets(
            LongStream.range(0, ROWS).toArray(), labels, new float[0], new float[0], new long[0]));
  }
}
