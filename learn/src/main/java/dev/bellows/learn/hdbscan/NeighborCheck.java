package dev.bellows.learn.hdbscan;

import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.device.DeviceCheck;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.neighbors.Points;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Trusts a device with searches once it has found a small sample's neighbours and edges just as the
 * CPU does.
 */
public final class NeighborCheck {
  private static final DeviceCheck<?> CHECK =
      new DeviceCheck<>("nearest neighbours", NeighborCheck::outcome, Object::equals);
  private static final int ROWS = 150;
  private static final int WIDTH = 3;

  private NeighborCheck() {}

  /** Makes the check at the first call for a device. */
  public static boolean trusts(Device device) {
    return CHECK.test(device);
  }

  private static List<Object> outcome(Offloader offloader) {
    Points points =
        new Points(
            WIDTH,
            new SplittableRandom(1)
                .ints(ROWS * WIDTH, -9, 9)
                .mapToDouble(value -> value / 3.0)
                .toArray());
    List<Object> results = new ArrayList<>();
    for (Distance distance :
        List.of(Distance.EUCLIDEAN, Distance.MANHATTAN, Distance.INNER_PRODUCT)) {
      Density.Indexed indexed = Density.Indexed.of(distance, Distinct.of(points));
      Searches searches = new LocalSearches(indexed, offloader, device -> true);
      results.add(
          DoubleBuffer.wrap(
              distance == Distance.EUCLIDEAN
                  ? Density.fit(indexed, 4, 1, searches).tree().costs()
                  : searches.coreCosts(4)));
    }
    return results;
  }
}
