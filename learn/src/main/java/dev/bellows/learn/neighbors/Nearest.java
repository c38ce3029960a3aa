package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.device.Offloader;
import java.util.Arrays;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;

/**
 * For each of some queries, the nearest points that have been offered. Ties go to the lesser id.
 */
public final class Nearest {
  private static final long NOBODY = Long.MAX_VALUE;

  /** How many each query keeps. */
  public final int count;

  // Each query's are a heap with the farthest on top, until they are sorted.
  private final double[] costs;
  private final long[] ids;

  public Nearest(int queries, int count) {
    this.count = count;
    costs = new double[Math.multiplyExact(queries, count)];
    ids = new long[costs.length];
    Arrays.fill(costs, Double.POSITIVE_INFINITY);
    Arrays.fill(ids, NOBODY);
  }

  public double cost(int query, int rank) {
    return costs[query * count + rank];
  }

  public long id(int query, int rank) {
    return ids[query * count + rank];
  }

  /**
   * Offers the queries all of an index's points that could matter. The check says whether a device
   * may be trusted.
   */
  public void search(Index index, Points queries, Offloader offloader, Predicate<Device> check) {
    int wanted = Math.min(count, index.count());
    Offloader.Costs each = index.costs(16L * wanted);
    int[] done = {0};
    offloader
        .choose(queries.count(), each, check)
        .ifPresent(
            policy ->
                offloader.run(
                    policy,
                    queries.count(),
                    each,
                    (work, first, end) ->
                        work.neighbors()
                            .nearest(index.cloud(), queries.range(first, end).values(), wanted),
                    (found, first, end) -> {
                      for (int i = 0; i < found.length / 2; i++) {
                        offer(
                            first + i / wanted,
                            Double.longBitsToDouble(found[2 * i]),
                            found[2 * i + 1]);
                      }
                      done[0] = end;
                    }));
    if (done[0] < queries.count()) {
      new OnCpu(index).searchFrom(queries, done[0]);
    }
  }

  /** Puts each query's in order, from the nearest. Nothing may be offered afterwards. */
  public Nearest sorted() {
    for (int query = 0; query < costs.length / count; query++) {
      takeFarthest(query, point -> 1, count - 1L);
    }
    return this;
  }

  /**
   * Where an id is a place among counts of rows: the cost of one query's row of this rank, counted
   * from 1, or of its last. It leaves the query's points in no order.
   */
  public double costOfRow(int query, int[] rowCounts, int rank) {
    long rows = 0;
    for (int i = 0; i < count; i++) {
      rows += rowCounts[(int) id(query, i)];
    }
    takeFarthest(query, point -> rowCounts[(int) point], rows - rank);
    return cost(query, 0);
  }

  /** Moves the top of a heap to its end, for as long as no more than so many rows have gone. */
  private void takeFarthest(int query, LongToIntFunction rowsOf, long rows) {
    int start = query * count;
    long left = rows;
    for (int last = count - 1; last > 0 && rowsOf.applyAsInt(ids[start]) <= left; last--) {
      left -= rowsOf.applyAsInt(ids[start]);
      double cost = costs[start + last];
      long id = ids[start + last];
      costs[start + last] = costs[start];
      ids[start + last] = ids[start];
      sink(start, last, cost, id);
    }
  }

  private void offer(int query, double cost, long id) {
    if (isBefore(cost, id, query * count)) {
      sink(query * count, count, cost, id);
    }
  }

  private boolean isBefore(double cost, long id, int other) {
    return cost < costs[other] || (cost == costs[other] && id < ids[other]);
  }

  /** Takes the place of a heap's top. */
  private void sink(int start, int size, double cost, long id) {
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      child +=
          child + 1 < size && isBefore(costs[start + child], ids[start + child], start + child + 1)
              ? 1
              : 0;
      if (!isBefore(cost, id, start + child)) {
        break;
      }
      costs[start + at] = costs[start + child];
      ids[start + at] = ids[start + child];
      at = child;
    }
    costs[start + at] = cost;
    ids[start + at] = id;
  }

  private final class OnCpu extends Search {
    private int[] order = {};
    private int firstInHand;

    OnCpu(Index index) {
      super(index, costs.length / count);
    }

    /** In the order of the leaves that the queries fall into. */
    void searchFrom(Points all, int firstQuery) {
      long[] keys = new long[all.count() - firstQuery];
      Arrays.setAll(
          keys,
          i ->
              (long)
                          index
                              .tree
                              .firsts[
                              index.tree.homeOf(all.values(), (firstQuery + i) * all.width(), 1)]
                      << 32
                  | (firstQuery + i));
      Arrays.sort(keys);
      order = new int[keys.length];
      Arrays.setAll(order, i -> (int) keys[i]);
      for (firstInHand = 0; firstInHand < order.length; firstInHand += together) {
        int end = Math.min(order.length, firstInHand + together);
        for (int i = firstInHand; i < end; i++) {
          limits[i - firstInHand] = costs[order[i] * count];
        }
        run(all.select(order, firstInHand, end));
      }
    }

    @Override
    void offer(int query, int point) {
      double cost = cost(query, point);
      if (cost <= limits[query]) {
        int row = order[firstInHand + query];
        Nearest.this.offer(row, cost, index.ids[point]);
        limits[query] = costs[row * count];
      }
    }

    @Override
    boolean skips(int query, int node) {
      return false;
    }

    @Override
    int copies() {
      return count;
    }
  }
}
