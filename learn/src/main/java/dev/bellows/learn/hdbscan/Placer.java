package dev.bellows.learn.hdbscan;

import dev.bellows.learn.data.Ints;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Labels points by a fitted model, which it never changes. A point that was fitted gets its own
 * label. Any other goes with the neighbour to which it has the lightest edge, if that is light
 * enough for the neighbour's cluster. Threads may share it.
 */
public final class Placer implements Serializable {
  private static final long serialVersionUID = 1;

  private final Density density;
  private final Labelling labelling;
  private final int samples;
  private final double factor;

  /** Open addressing over the fitted points' places, plus 1. */
  private transient int @Nullable [] table;

  /** For each of some points. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Placed(int[] labels, double[] probabilities, double[] outlierScores) {}

  public Placer(Density density, Labelling labelling, int samples, double alpha) {
    this.density = density;
    this.labelling = labelling;
    this.samples = samples;
    factor = Density.factor(density.index().distance, alpha);
  }

  public Index index() {
    return density.index();
  }

  public Placed place(Points points, Offloader offloader) {
    Placed placed =
        new Placed(new int[points.count()], new double[points.count()], new double[points.count()]);
    int[] slots = table();
    Ints unknown = new Ints();
    for (int row = 0; row < points.count(); row++) {
      int fitted = slots[slotOf(slots, points, row)] - 1;
      if (fitted < 0) {
        unknown.add(row);
      } else {
        set(placed, row, fitted, labelling.labels()[fitted], labelling.exits()[fitted]);
      }
    }
    int[] rows = unknown.toArray();
    int wanted = (int) Math.min(2L * samples, index().count());
    for (int first = 0, step = Math.max(1, (1 << 20) / wanted);
        first < rows.length;
        first += step) {
      Points queries = points.select(rows, first, Math.min(rows.length, first + step));
      Nearest nearest = new Nearest(queries.count(), wanted);
      nearest.search(index(), queries, offloader, NeighborCheck::trusts);
      nearest.sorted();
      for (int query = 0; query < queries.count(); query++) {
        placeNew(placed, rows[first + query], nearest, query);
      }
    }
    return placed;
  }

  private void placeNew(Placed placed, int row, Nearest nearest, int query) {
    double core = 0;
    for (int rank = 0, rows = 1;
        rows < samples && rank < nearest.count;
        rows += density.counts()[(int) nearest.id(query, rank++)]) {
      core = nearest.cost(query, rank);
    }
    int best = 0;
    double lightest = Double.POSITIVE_INFINITY;
    for (int rank = 0; rank < nearest.count; rank++) {
      int point = (int) nearest.id(query, rank);
      double weight =
          Math.max(nearest.cost(query, rank) * factor, Math.max(core, density.cores()[point]));
      best = weight < lightest ? point : best;
      lightest = Math.min(lightest, weight);
    }
    double reached = 1 / index().distance.ofCost(lightest);
    int label = labelling.labels()[best];
    set(
        placed,
        row,
        best,
        label != Labelling.NOISE && reached >= labelling.entries()[label] ? label : Labelling.NOISE,
        Math.min(reached, labelling.exits()[best]));
  }

  private void set(Placed placed, int row, int fitted, int label, double exit) {
    placed.labels[row] = label;
    placed.probabilities[row] = labelling.probability(label, exit);
    placed.outlierScores[row] = labelling.outlierScore(fitted, exit);
  }

  private synchronized int[] table() {
    if (table == null) {
      int[] slots = new int[4 * Integer.highestOneBit(index().count())];
      for (int point = 0; point < index().count(); point++) {
        slots[slotOf(slots, index().points, point)] = point + 1;
      }
      table = slots;
    }
    return table;
  }

  /** The slot that has the point, or else the free one where it would go. */
  private int slotOf(int[] slots, Points points, int row) {
    int slot = (int) points.hash(row) & (slots.length - 1);
    while (slots[slot] != 0 && points.compare(row, index().points, slots[slot] - 1) != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
