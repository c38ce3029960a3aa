package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Exponentials;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Targets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One group's rows, from the highest score down. Ties go by the rows' keys, never by their places.
 */
final class Ranking {
  /** Places among the member's rows. */
  final int[] rows;

  final float weight;
  private final Scores scores;

  private Ranking(Scores scores, int[] members) {
    this.scores = scores;
    long[] keys = new long[members.length];
    double weights = 0;
    for (int i = 0; i < members.length; i++) {
      keys[i] = (long) ~Features.rank(scores.raw[members[i]] + 0f) << 32 | i;
      weights += scores.targets.weight(members[i]);
    }
    Arrays.sort(keys);
    rows = new int[members.length];
    Arrays.setAll(rows, i -> members[(int) keys[i]]);
    weight = (float) (weights / members.length);
  }

  /** Each group's rows, in the order of their keys. */
  static List<int[]> groupsOf(Targets targets) {
    long[] groups = targets.groups();
    List<int[]> members = new ArrayList<>();
    for (int first = 0, end = 0; first < groups.length; first = end) {
      while (end < groups.length && groups[end] == groups[first]) {
        end++;
      }
      members.add(
          IntStream.range(first, end)
              .boxed()
              .sorted(Comparator.comparingLong(row -> targets.keys()[row]))
              .mapToInt(row -> row)
              .toArray());
    }
    return members;
  }

  static void forEach(Scores scores, Consumer<Ranking> action) {
    scores.groups.forEach(members -> action.accept(new Ranking(scores, members)));
  }

  float label(int place) {
    return scores.targets.labels()[rows[place]];
  }

  float score(int place) {
    return scores.raw[rows[place]];
  }

  double[] gains(boolean exponential) {
    double[] gains = new double[rows.length];
    Arrays.setAll(
        gains, place -> exponential ? Math.scalb(1.0, (int) label(place)) - 1 : label(place));
    return gains;
  }

  static double discount(int place) {
    return Exponentials.LOG_2 / Exponentials.log(place + 2.0);
  }

  /** The discounted sum of the greatest gains. */
  static double ideal(double[] gains, int top) {
    double[] sorted = gains.clone();
    Arrays.sort(sorted);
    double sum = 0;
    for (int place = 0; place < Math.min(top, sorted.length); place++) {
      sum += sorted[sorted.length - 1 - place] * discount(place);
    }
    return sum;
  }
}
