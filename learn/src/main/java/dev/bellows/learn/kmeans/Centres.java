package dev.bellows.learn.kmeans;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.hdbscan.NeighborCheck;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.io.Serializable;
import java.util.stream.LongStream;

/**
 * One step's centres, ready to be searched.
 *
 * @param first the number of the first of them, among all that there have been
 * @param drifts how far each has moved since the step before; empty if that says nothing
 */
@SuppressWarnings("ArrayRecordComponent")
public record Centres(Index index, int first, int step, double[] drifts) implements Serializable {
  public static Centres of(Points points, int first, int step, double[] drifts) {
    long[] ids = LongStream.range(first, (long) first + points.count()).toArray();
    return new Centres(
        new Index(Distance.SQEUCLIDEAN, points, ids, new int[ids.length]), first, step, drifts);
  }

  Nearest nearest(Points queries, int count, Offloader offloader) {
    Nearest nearest = new Nearest(queries.count(), Math.min(count, index.count()));
    nearest.search(index, queries, offloader, NeighborCheck::trusts);
    return nearest.sorted();
  }
}
