package dev.bellows.learn.kmeans;

import dev.bellows.learn.data.Ints;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.learn.neighbors.Scaling;
import dev.bellows.simd.DenseKernels;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds most rows' nearest centres from floats alone. A row is settled if, allowing for all
 * rounding, one centre is nearer than every other. Threads may share it.
 */
final class Screen {
  private static final int TILE = DenseKernels.FASTEST.tileSize();
  private static final int QUERIES = DenseKernels.QUERIES;

  private final int width;
  private final Scaling scaling;

  /** The error of a squared distance, as a share of its ends' squared lengths. */
  private final double slack;

  /** Each centre's [features][bias]. After the last comes one that never wins. */
  private final float[] floats;

  private final double[] norms;
  private final Queue<Pass> idle = new ConcurrentLinkedQueue<>();

  Screen(Points centres) {
    width = centres.width();
    scaling = Scaling.of(centres, true);
    slack = (width + 8) * 0x1.1p-23;
    norms = new double[centres.count()];
    floats = new float[Math.multiplyExact(norms.length + 1, width + 1)];
    for (int centre = 0; centre < norms.length; centre++) {
      int start = centre * (width + 1);
      norms[centre] = convert(centres.values(), centre * width, floats, start, 1);
      floats[start + width] = (float) ((slack - 1) / 2 * norms[centre]);
    }
    floats[floats.length - 1] = Float.NEGATIVE_INFINITY;
  }

  /**
   * Sets the centres and bounds of the rows that it settles, and gives the others. With gaps, the
   * rows' present bounds rule centres out.
   */
  int[] settle(double[] values, int[] rows, Bounds bounds, @Nullable Gaps gaps) {
    Pass pass = Objects.requireNonNullElseGet(idle.poll(), Pass::new);
    pass.reset();
    Ints unsettled = new Ints();
    for (int first = 0; first < rows.length; first += TILE) {
      int end = Math.min(rows.length, first + TILE);
      for (int i = first; i < end; i++) {
        pass.rowNorms[i - first] =
            convert(values, rows[i] * width, pass.tile, TILE + i - first, TILE);
      }
      pass.rank(
          gaps == null
              ? norms.length
              : gaps.rivals(bounds, rows, first, end, pass.rivals, pass.beyond));
      pass.judge(rows, first, end, bounds, unsettled);
    }
    idle.add(pass);
    return unsettled.toArray();
  }

  /**
   * Writes every {@code step}th float, and gives the squared length; infinity if a score might
   * overflow.
   */
  private double convert(double[] values, int at, float[] target, int start, int step) {
    double[] centre = scaling.centre();
    double scale = scaling.scale();
    double norm = 0;
    for (int i = 0; i < centre.length; i++) {
      double value = (values[at + i] - centre[i]) * scale;
      target[start + i * step] = (float) value;
      norm += value * value;
    }
    return norm < Float.MAX_VALUE ? norm : Double.POSITIVE_INFINITY;
  }

  /** Rows lie side by side in a tile, with a last feature of 1 that meets the centres' biases. */
  private final class Pass {
    final float[] tile = new float[(width + 2) * TILE];
    final int[] rivals = new int[norms.length];

    /** For each of the tile's rows, at most its distance to any centre that is no rival. */
    final double[] beyond = new double[TILE];

    final double[] rowNorms = new double[TILE];

    private final int[] starts = new int[QUERIES];
    private final float[] scores = new float[QUERIES * TILE];
    private final float[] ranks = new float[3 * TILE];

    Pass() {
      Arrays.fill(tile, (width + 1) * TILE, tile.length, 1);
    }

    /** Makes every centre a rival. */
    void reset() {
      Arrays.setAll(rivals, centre -> centre);
      Arrays.fill(beyond, Double.POSITIVE_INFINITY);
    }

    void rank(int count) {
      Arrays.fill(ranks, 0, 2 * TILE, Float.NEGATIVE_INFINITY);
      for (int first = 0; first < count; first += QUERIES) {
        for (int i = 0; i < QUERIES; i++) {
          starts[i] = (first + i < count ? rivals[first + i] : norms.length) * (width + 1);
        }
        DenseKernels.FASTEST.rank(tile, width + 1, floats, starts, first, scores, ranks);
      }
    }

    /** A row that overflows a float has no finite upper bound, and stays unsettled. */
    void judge(int[] rows, int first, int end, Bounds bounds, Ints unsettled) {
      double unscale = 1 / scaling.scale();
      for (int lane = 0; lane < end - first; lane++) {
        int row = rows[first + lane];
        int centre = rivals[(int) ranks[2 * TILE + lane]];
        double upper =
            (1 + slack) * rowNorms[lane]
                + 2 * (slack * norms[centre] - ranks[lane])
                + Scaling.UNDERFLOW;
        double lower = (1 - slack) * rowNorms[lane] - 2.0 * ranks[TILE + lane] - Scaling.UNDERFLOW;
        if (upper < lower) {
          double other = Math.sqrt(lower) * unscale;
          bounds.set(
              row, centre, Math.sqrt(upper) * unscale, other < beyond[lane] ? other : beyond[lane]);
        } else {
          unsettled.add(row);
        }
      }
    }
  }
}
