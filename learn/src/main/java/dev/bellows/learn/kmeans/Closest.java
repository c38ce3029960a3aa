package dev.bellows.learn.kmeans;

import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Each of a block's rows' nearest among some draws of centres, which are numbered through. */
public final class Closest {
  private static final Memo<Closest> MEMO = new Memo<>();

  public final int[] nearest;

  /** Squared distances. */
  public final double[] costs;

  private int drawn;

  private Closest(int rows) {
    nearest = new int[rows];
    costs = new double[rows];
    Arrays.fill(costs, Double.POSITIVE_INFINITY);
  }

  /**
   * For each of the pile's blocks. Each call for a block has the draws of the one before, or more.
   */
  public static List<Closest> of(Pile pile, List<Centres> draws) {
    List<Closest> all =
        pile.blocks.stream()
            .map(block -> MEMO.take(block).orElseGet(() -> new Closest(block.rows())))
            .toList();
    int known = all.stream().mapToInt(own -> own.drawn).min().orElseThrow();
    for (int draw = 0, first = 0; draw < draws.size(); first += draws.get(draw++).points.count()) {
      if (draw >= known) {
        search(pile, draws.get(draw), first, all);
      }
    }
    for (int i = 0; i < all.size(); i++) {
      all.get(i).drawn = draws.size();
      MEMO.put(pile.blocks.get(i), all.get(i));
    }
    return all;
  }

  private static void search(Pile pile, Centres centres, int first, List<Closest> all) {
    Optional<List<long[]>> parts =
        centres.onDevice(pile, (work, rows) -> work.nearest(rows, centres.cloud()));
    if (parts.isEmpty()) {
      IntStream.range(0, all.size())
          .forEach(i -> all.get(i).search(pile.blocks.get(i).points(), centres, first));
      return;
    }
    LongBuffer found = LongBuffer.allocate(2 * pile.rows());
    parts.get().forEach(found::put);
    found.flip();
    for (Closest own : all) {
      for (int row = 0; row < own.costs.length; row++) {
        own.offer(row, Double.longBitsToDouble(found.get()), first + (int) found.get());
      }
    }
  }

  private void search(Points rows, Centres centres, int first) {
    Bounds bounds = new Bounds(costs.length);
    centres.search(rows, bounds.allRows(), bounds, false);
    for (int row = 0; row < costs.length; row++) {
      offer(
          row,
          rows.squaredDistance(row, centres.points, bounds.nearest[row]),
          first + bounds.nearest[row]);
    }
  }

  private void offer(int row, double cost, int centre) {
    if (cost < costs[row]) {
      costs[row] = cost;
      nearest[row] = centre;
    }
  }
}
