package dev.bellows.learn.kmeans;

import dev.bellows.learn.data.Ints;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.stream.IntStream;

/**
 * Each of a block's rows' nearest centre. It is kept beside the cached block, for as long as that
 * stays in memory, and is only ever a shortcut: what is missing is searched again.
 */
public final class Assignment {
  /** Keeps the bounds' own rounding from deciding. */
  private static final double MARGIN = 1e-9;

  private static final Map<double[], Assignment> KEPT =
      Collections.synchronizedMap(new WeakHashMap<>());

  public final int[] nearest;

  /**
   * While centres are being drawn, the squared distance. In Lloyd's steps, at least the distance.
   */
  public final double[] costs;

  /** At most the distance to any other centre. */
  private final double[] others;

  private int drawn;
  private int step = -1;

  private Assignment(int rows) {
    nearest = new int[rows];
    costs = new double[rows];
    others = new double[rows];
    Arrays.fill(costs, Double.POSITIVE_INFINITY);
  }

  /** To all of some draws of centres. */
  public static Assignment toDraws(Instances block, List<Centres> draws, Offloader offloader) {
    Assignment own = take(block);
    for (Centres centres : draws.subList(own.drawn, draws.size())) {
      Nearest found = centres.nearest(new Points(block.width(), block.values()), 1, offloader);
      for (int row = 0; row < block.rows(); row++) {
        own.nearest[row] =
            found.cost(row, 0) < own.costs[row] ? (int) found.id(row, 0) : own.nearest[row];
        own.costs[row] = Math.min(own.costs[row], found.cost(row, 0));
      }
    }
    own.drawn = draws.size();
    KEPT.put(block.values(), own);
    return own;
  }

  /** By Hamerly's bounds: a row is searched only if its centre may no longer be the nearest. */
  public static Assignment toStep(Instances block, Centres centres, Offloader offloader) {
    Assignment own = take(block);
    if (own.step != centres.step()) {
      boolean follows = own.step == centres.step() - 1 && centres.drifts().length > 0;
      own.search(
          block,
          follows ? own.inDoubt(centres.drifts()) : IntStream.range(0, block.rows()).toArray(),
          centres,
          offloader);
      own.step = centres.step();
    }
    KEPT.put(block.values(), own);
    return own;
  }

  /** Another attempt at the task, beside this one or after it has failed, starts afresh. */
  private static Assignment take(Instances block) {
    return Objects.requireNonNullElseGet(
        KEPT.remove(block.values()), () -> new Assignment(block.rows()));
  }

  private int[] inDoubt(double[] drifts) {
    double farthest = Arrays.stream(drifts).max().orElseThrow();
    Ints rows = new Ints();
    for (int row = 0; row < nearest.length; row++) {
      costs[row] += drifts[nearest[row]];
      others[row] -= farthest;
      if (!(costs[row] < others[row])) {
        rows.add(row);
      }
    }
    return rows.toArray();
  }

  private void search(Instances block, int[] rows, Centres centres, Offloader offloader) {
    Points all = new Points(block.width(), block.values());
    Nearest found =
        centres.nearest(
            rows.length == block.rows() ? all : all.select(rows, 0, rows.length), 2, offloader);
    for (int i = 0; i < rows.length; i++) {
      nearest[rows[i]] = (int) found.id(i, 0);
      costs[rows[i]] = Math.sqrt(found.cost(i, 0)) * (1 + MARGIN);
      others[rows[i]] =
          found.count == 1 ? Double.POSITIVE_INFINITY : Math.sqrt(found.cost(i, 1)) * (1 - MARGIN);
    }
  }
}
