package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Features;
import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Exact areas under curves, over all the team's rows. Each member takes a range of the scores, as
 * entries of [the score's rank, inverted:32][positive:1][weight:31].
 */
final class Curves {
  private static final long POSITIVE = 1L << 31;
  private static final int SAMPLES = 32;

  private Curves() {}

  /** With several classes, each against the rest: weighted by the classes for ROC, else alike. */
  static double area(Team team, Scores scores, boolean precision) {
    double sum = 0;
    double weights = 0;
    for (int output = 0; output < scores.outputs; output++) {
      long[] entries = spread(team, entries(team, scores, output));
      long[] own = totals(entries, 0, entries.length);
      List<long[]> all = team.gather(own);
      long[] before = add(all.subList(0, team.member()));
      long[] total = add(all);
      double area = sweep(entries, before, total, precision).total(team);
      double weight = precision || scores.outputs == 1 ? 1 : (double) total[1];
      sum += weight == 0 ? 0 : weight * (total[0] == 0 || total[1] == 0 ? Double.NaN : area);
      weights += weight;
    }
    return sum / weights;
  }

  private static long[] entries(Team team, Scores scores, int output) {
    double scale = Quantiles.weightScale(team, scores.targets.weights());
    LongStream.Builder entries = LongStream.builder();
    for (int row = 0; row < scores.rows; row++) {
      float label = scores.targets.labels()[row];
      double positive =
          scores.outputs == 1 ? Math.max(0, Math.min(1, label)) : label == output ? 1 : 0;
      long rank = (long) ~Features.rank(scores.predictions[output * scores.rows + row] + 0f) << 32;
      double weight = scores.targets.weight(row) * scale;
      if (positive > 0) {
        entries.add(rank | POSITIVE | (long) (weight * positive));
      }
      if (positive < 1) {
        entries.add(rank | (long) (weight * (1 - positive)));
      }
    }
    return sorted(entries.build());
  }

  /** Sends all entries of one score to one member, and lower scores to later members. */
  private static long[] spread(Team team, long[] entries) {
    if (team.size() == 1) {
      return entries;
    }
    long[] own =
        IntStream.range(0, entries.length == 0 ? 0 : SAMPLES)
            .mapToLong(i -> entries[(int) ((long) i * entries.length / SAMPLES)])
            .toArray();
    long[] samples = sorted(team.gather(own).stream().flatMapToLong(Arrays::stream));
    int[] starts = new int[team.size() + 1];
    for (int member = 1, at = 0; member <= team.size(); member++) {
      while (at < entries.length
          && (member == team.size()
              || entries[at] >> 32 < samples[samples.length * member / team.size()] >> 32)) {
        at++;
      }
      starts[member] = at;
    }
    return sorted(
        team.exchange(to -> Arrays.copyOfRange(entries, starts[to], starts[to + 1])).stream()
            .flatMapToLong(Arrays::stream));
  }

  private static ExactSum sweep(long[] entries, long[] before, long[] total, boolean precision) {
    ExactSum area = new ExactSum();
    for (int first = 0, end = 0; first < entries.length; first = end) {
      while (end < entries.length && entries[end] >> 32 == entries[first] >> 32) {
        end++;
      }
      long[] tied = totals(entries, first, end);
      area.add(
          (float)
              (precision
                  ? underPrecision(
                          (double) before[0],
                          (double) before[1],
                          (double) tied[0],
                          (double) tied[1])
                      / total[1]
                  : (double) tied[0] / total[0] * (before[1] + tied[1] / 2.0) / total[1]));
      before[0] += tied[0];
      before[1] += tied[1];
    }
    return area;
  }

  /**
   * The integral of precision over the new positives, among which the new negatives are spread
   * evenly.
   */
  private static double underPrecision(
      double negatives, double positives, double newNegatives, double newPositives) {
    if (newPositives == 0) {
      return 0;
    }
    double slope = 1 + newNegatives / newPositives;
    double seen = negatives + positives;
    double curved =
        seen == 0 ? 0 : (positives - seen / slope) * StrictMath.log1p(slope * newPositives / seen);
    return (newPositives + curved) / slope;
  }

  /** The weights of the negatives and of the positives. */
  private static long[] totals(long[] entries, int first, int end) {
    long[] totals = new long[2];
    for (int i = first; i < end; i++) {
      totals[(int) entries[i] >>> 31] += entries[i] & POSITIVE - 1;
    }
    return totals;
  }

  private static long[] add(List<long[]> totals) {
    return new long[] {
      totals.stream().mapToLong(pair -> pair[0]).sum(),
      totals.stream().mapToLong(pair -> pair[1]).sum()
    };
  }

  private static long[] sorted(LongStream entries) {
    long[] all = entries.toArray();
    Arrays.sort(all);
    return all;
  }
}
