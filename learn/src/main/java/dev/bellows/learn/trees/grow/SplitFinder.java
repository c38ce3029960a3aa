package dev.bellows.learn.trees.grow;

import dev.bellows.learn.trees.bins.Cuts;
import dev.bellows.learn.trees.bins.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Searches one member's share of a node's histogram. */
final class SplitFinder {
  /** XGBoost's least gain. */
  private static final double LEAST_GAIN = 1e-6;

  /** Keeps the quick bound above its own rounding errors. */
  private static final double SLACK = 1 - 1e-9;

  private final Growth growth;
  private final Layout layout;
  private final Gradients units;
  private final int firstBin;

  // Of the search in hand.
  private Node node = new Node(null, 0, 0, 0);
  private long[] histogram = {};
  private double parentGain;
  private double bar;
  private @Nullable Split best;

  SplitFinder(Growth growth, Layout layout, Gradients units, int firstBin) {
    this.growth = growth;
    this.layout = layout;
    this.units = units;
    this.firstBin = firstBin;
  }

  double weight(Node of, long gradient, long hessian) {
    return growth.weight(
        gradient * units.gradientUnit, hessian * units.hessianUnit, of.lower, of.upper);
  }

  /** Whether two children could each have the least weight. */
  boolean maySplit(Node candidate) {
    return candidate.hessian >= 2 * leastHessian();
  }

  @Nullable Split find(Node searched, int[] columns) {
    node = searched;
    histogram = Objects.requireNonNull(searched.histogram);
    parentGain = gain(node.gradient, node.hessian, weight(node, node.gradient, node.hessian));
    bar = Math.max(Math.nextUp(LEAST_GAIN), growth.gamma());
    best = null;
    for (int column : columns) {
      search(column);
    }
    return best;
  }

  private void search(int column) {
    Cuts cuts = layout.columns.get(column);
    int start = 2 * (layout.firstBins[column] - firstBin);
    if (column >= layout.denseColumns
        && !completeUsualBin(start, cuts.bins(), start + 2 * layout.usualBins[column])) {
      return;
    }
    int end = start + 2 * cuts.valueBins();
    long missingGradient = cuts.hasMissing() ? histogram[end] : 0;
    long missingHessian = cuts.hasMissing() ? histogram[end + 1] : 0;
    if (cuts.categorical()) {
      searchCategories(column, start, missingGradient, missingHessian);
      return;
    }
    scan(column, start, start, end - 2, 2);
    if (missingGradient != 0 || missingHessian != 0) {
      scan(column, start, end - 2, start - 2, -2);
    }
  }

  /**
   * No row lists that bin, so it holds what the others do not. Gives whether they hold anything.
   */
  private boolean completeUsualBin(int start, int bins, int usual) {
    long gradient = -histogram[usual];
    long hessian = -histogram[usual + 1];
    for (int at = start; at < start + 2 * bins; at += 2) {
      gradient += histogram[at];
      hessian += histogram[at + 1];
    }
    histogram[usual] = node.gradient - gradient;
    histogram[usual + 1] = node.hessian - hessian;
    return hessian >= leastHessian();
  }

  /**
   * Moves bins one by one to the side that missing values do not take. Only a split whose
   * unconstrained gain, compared without dividing, could be the best is looked at closely.
   */
  private void scan(int column, int start, int from, int to, int step) {
    long[] sums = histogram;
    long least = leastHessian();
    long most = node.hessian - least;
    double lambda = growth.lambda() / units.hessianUnit;
    double allGradient = (double) node.gradient;
    double allHessian = node.hessian + 2 * lambda;
    double needed = neededInUnits();
    long gradient = 0;
    long hessian = 0;
    for (int at = from; at != to; at += step) {
      gradient += sums[at];
      hessian += sums[at + 1];
      double near = (double) gradient;
      double far = allGradient - near;
      double nearHessian = hessian + lambda;
      double farHessian = allHessian - nearHessian;
      if (near * near * farHessian + far * far * nearHessian > needed * nearHessian * farHessian
          && hessian >= least
          && hessian <= most) {
        int bin = (at - start) / 2;
        if (step > 0) {
          consider(column, gradient, hessian, false, () -> new int[] {bin + 1});
        } else {
          consider(
              column,
              node.gradient - gradient,
              node.hessian - hessian,
              true,
              () -> new int[] {bin});
        }
        needed = neededInUnits();
      }
    }
  }

  private double neededInUnits() {
    return (bar + parentGain)
        * SLACK
        * units.hessianUnit
        / (units.gradientUnit * units.gradientUnit);
  }

  /** A few categories are tried one by one; many, in the order of their weights, from both ends. */
  private void searchCategories(int column, int start, long missingGradient, long missingHessian) {
    Cuts cuts = layout.columns.get(column);
    boolean singly = cuts.valueBins() < growth.maxOneHot();
    List<Integer> order =
        IntStream.range(0, cuts.valueBins())
            .filter(bin -> histogram[start + 2 * bin + 1] > 0)
            .boxed()
            .sorted(
                Comparator.comparingDouble(
                    bin ->
                        histogram[start + 2 * bin]
                            / (histogram[start + 2 * bin + 1]
                                + growth.lambda() / units.hessianUnit)))
            .collect(Collectors.toCollection(ArrayList::new));
    for (int pass = 0; pass < (singly ? 1 : 2); pass++, Collections.reverse(order)) {
      long gradient = node.gradient;
      long hessian = node.hessian;
      for (int i = 0; i < order.size() && (singly || i < growth.maxCategories()); i++) {
        gradient = (singly ? node.gradient : gradient) - histogram[start + 2 * order.get(i)];
        hessian = (singly ? node.hessian : hessian) - histogram[start + 2 * order.get(i) + 1];
        List<Integer> right = order.subList(singly ? i : 0, i + 1);
        Supplier<int[]> bins = () -> right.stream().mapToInt(bin -> bin).sorted().toArray();
        consider(column, gradient, hessian, true, bins);
        consider(column, gradient - missingGradient, hessian - missingHessian, false, bins);
      }
    }
  }

  private void consider(
      int column, long gradient, long hessian, boolean missingLeft, Supplier<int[]> bins) {
    long otherGradient = node.gradient - gradient;
    long otherHessian = node.hessian - hessian;
    double left = weight(node, gradient, hessian);
    double right = weight(node, otherGradient, otherHessian);
    double gain =
        gain(gradient, hessian, left) + gain(otherGradient, otherHessian, right) - parentGain;
    int feature = layout.columns.get(column).feature();
    if (gain >= bar
        && Math.min(hessian, otherHessian) >= leastHessian()
        && growth.direction(feature) * (right - left) >= 0) {
      Split split = new Split(gain, column, feature, bins.get(), missingLeft, gradient, hessian);
      if (split.beats(best)) {
        best = split;
        bar = gain;
      }
    }
  }

  private double gain(long gradient, long hessian, double weight) {
    return growth.gain(gradient * units.gradientUnit, hessian * units.hessianUnit, weight);
  }

  private long leastHessian() {
    return (long)
        Math.max(
            1,
            Math.min(Long.MAX_VALUE / 4.0, Math.ceil(growth.minChildWeight() / units.hessianUnit)));
  }
}
