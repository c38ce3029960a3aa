package dev.bellows.learn.kmeans;

import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.Distance;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Centres, with what it takes to find each row's nearest. Ties go to the first. Threads may share
 * it.
 */
public final class Centres implements Serializable {
  private static final long serialVersionUID = 1;

  /** Many centres in so few dimensions are found sooner in a tree. */
  private static final int TREE_WIDTH = 8;

  /** Floats count exactly up to here. */
  private static final int MOST_SCREENED = 1 << 24;

  public final Points points;

  private transient @Nullable Screen screen;
  private transient @Nullable Gaps gaps;
  private transient @Nullable Index index;
  private transient NeighborWork.@Nullable Cloud cloud;

  public Centres(Points points) {
    this.points = points;
  }

  /** Each row's nearest centre, or -1 where another is about as near. Rows may hold any values. */
  public int[] clearlyNearest(Points rows) {
    Bounds bounds = new Bounds(rows.count());
    for (int row : screen(rows, bounds.allRows(), bounds, false)) {
      bounds.nearest[row] = -1;
    }
    return bounds.nearest;
  }

  /** Sets some rows' centres and bounds. If they are bounded, what they have now still holds. */
  void search(Points all, int[] rows, Bounds bounds, boolean bounded) {
    boolean byTree = points.width() <= TREE_WIDTH && points.count() > Gaps.MOST_CENTRES;
    int[] left = byTree || rows.length == 0 ? rows : screen(all, rows, bounds, bounded);
    if (left.length == 0) {
      return;
    }
    Nearest found = new Nearest(left.length, Math.min(2, points.count()));
    found.search(index(), all.select(left, 0, left.length), Offloader.NONE, device -> false);
    found.sorted();
    for (int i = 0; i < left.length; i++) {
      bounds.set(
          left[i],
          (int) found.id(i, 0),
          Math.sqrt(found.cost(i, 0)),
          found.count == 1 ? Double.POSITIVE_INFINITY : Math.sqrt(found.cost(i, 1)));
    }
  }

  /** A step that searches all of a pile's rows. */
  <T> Optional<List<T>> onDevice(Pile pile, BiFunction<DenseWork, DenseWork.Rows, T> step) {
    int words = points.values().length;
    return pile.onDevice(points.width() + words / 60.0, points.width() + 2L, 2L * words, step);
  }

  synchronized NeighborWork.Cloud cloud() {
    cloud =
        cloud == null
            ? new NeighborWork.Cloud(
                Distance.SQEUCLIDEAN,
                points.width(),
                points.values(),
                LongStream.range(0, points.count()).toArray())
            : cloud;
    return cloud;
  }

  private int[] screen(Points all, int[] rows, Bounds bounds, boolean bounded) {
    if (points.count() > MOST_SCREENED) {
      return rows;
    }
    Gaps own = bounded && points.count() <= Gaps.MOST_CENTRES ? gaps() : null;
    if (own == null || !own.help(bounds, rows[0])) {
      return screen().settle(all.values(), rows, bounds, null);
    }
    bounds.fetch(all, rows);
    return screen().settle(all.values(), own.arrange(bounds, rows), bounds, own);
  }

  private synchronized Screen screen() {
    screen = screen == null ? new Screen(points) : screen;
    return screen;
  }

  private synchronized Gaps gaps() {
    gaps = gaps == null ? new Gaps(points) : gaps;
    return gaps;
  }

  private synchronized Index index() {
    index =
        index == null
            ? new Index(Distance.SQEUCLIDEAN, points, cloud().ids(), new int[points.count()])
            : index;
    return index;
  }
}
