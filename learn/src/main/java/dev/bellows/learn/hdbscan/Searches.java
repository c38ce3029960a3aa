package dev.bellows.learn.hdbscan;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.LightestEdges;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.util.List;
import java.util.function.Predicate;

/** The searches of HDBSCAN, which may be spread over many machines. */
public interface Searches {
  /**
   * For each point, the cost of the neighbour that makes up {@code samples} rows, with the point's
   * own.
   */
  double[] coreCosts(int samples);

  /** Gives the same points, in parts, each of which has been searched. */
  List<LightestEdges> lightestEdges(
      int[] components, double factor, int[] points, double[] usefulWeights);

  /** One part of {@link #coreCosts}. The check says whether a device may be trusted. */
  static double[] coreCosts(
      Index index,
      int[] counts,
      int samples,
      int first,
      int end,
      Offloader offloader,
      Predicate<Device> check,
      Runnable checkCancelled) {
    int wanted = Math.min(samples, index.count());
    int step = Math.max(1, Math.min(1 << 14, (1 << 20) / wanted));
    double[] cores = new double[end - first];
    for (int start = first; start < end; start += step) {
      checkCancelled.run();
      Points queries = index.points.range(start, Math.min(end, start + step));
      Nearest nearest = new Nearest(queries.count(), wanted);
      nearest.search(index, queries, offloader, check);
      for (int query = 0; query < queries.count(); query++) {
        cores[start - first + query] = nearest.costOfRow(query, counts, samples);
      }
    }
    return cores;
  }
}
