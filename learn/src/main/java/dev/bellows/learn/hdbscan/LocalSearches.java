package dev.bellows.learn.hdbscan;

import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.neighbors.LightestEdges;
import java.util.List;
import java.util.function.Predicate;

/** Searches on the calling thread. The check says whether a device may be trusted. */
public final class LocalSearches implements Searches {
  private final Density.Indexed indexed;
  private final Offloader offloader;
  private final Predicate<Device> check;
  private double[] cores = {};

  public LocalSearches(Density.Indexed indexed, Offloader offloader, Predicate<Device> check) {
    this.indexed = indexed;
    this.offloader = offloader;
    this.check = check;
  }

  @Override
  public double[] coreCosts(int samples) {
    cores =
        Searches.coreCosts(
            indexed.index(),
            indexed.counts(),
            samples,
            0,
            indexed.counts().length,
            offloader,
            check,
            () -> {});
    return cores;
  }

  @Override
  public List<LightestEdges> lightestEdges(
      int[] components, double factor, int[] points, double[] usefulWeights) {
    LightestEdges edges = new LightestEdges(points, usefulWeights);
    edges.search(
        indexed.index(),
        new NeighborWork.Graph(cores, components, factor),
        offloader,
        check,
        () -> {});
    return List.of(edges);
  }
}
