package dev.bellows.learn.trees.bins;

import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The features that vary, as columns of bins. Those that many rows list come first, and take a byte
 * a row. The others, and any with too many bins, take memory only where a row lists them.
 */
public final class Layout {
  public static final int DENSE_BINS = 256;

  /** Listing a value costs about this many times the memory of a byte, and three times the time. */
  private static final int LISTING_COST = 5;

  private static final int MAX_BINS = 1 << 28;

  public final List<Cuts> columns;
  public final int denseColumns;
  public final int[] firstBins;
  public final int[] usualBins;

  /** Each feature's column, or -1. */
  final int[] columnOf;

  public Layout(List<Cuts> varying, int width, long rows, float absent) {
    Predicate<Cuts> dense =
        cuts -> cuts.bins() <= DENSE_BINS && cuts.listed() * LISTING_COST >= rows;
    columns =
        Stream.concat(varying.stream().filter(dense), varying.stream().filter(dense.negate()))
            .toList();
    denseColumns = (int) varying.stream().filter(dense).count();
    firstBins = new int[columns.size() + 1];
    usualBins = columns.stream().mapToInt(cuts -> cuts.binOf(absent)).toArray();
    columnOf = new int[width];
    Arrays.fill(columnOf, -1);
    for (int column = 0; column < columns.size(); column++) {
      columnOf[columns.get(column).feature()] = column;
      firstBins[column + 1] = firstBins[column] + columns.get(column).bins();
      if (firstBins[column + 1] > MAX_BINS) {
        throw new BadInputException(
            "The features have over " + MAX_BINS + " bins in all. Lower maxBins.");
      }
    }
  }

  public int bins() {
    return firstBins[columns.size()];
  }

  public int panels() {
    return (denseColumns + TreeWork.PANEL_COLUMNS - 1) / TreeWork.PANEL_COLUMNS;
  }

  /** About what a row's bins take. */
  public long bytesForARow(long rows) {
    long listed = columns.stream().skip(denseColumns).mapToLong(Cuts::listed).sum();
    return (long) TreeWork.PANEL_COLUMNS * panels()
        + denseColumns
        + 3L * Integer.BYTES * listed / Math.max(1, rows);
  }

  /** The first of a member's columns, such that all have about as many bins. */
  public int firstColumnOf(int member, int members) {
    int place = Arrays.binarySearch(firstBins, (int) ((long) bins() * member / members));
    return place < 0 ? -place - 1 : place;
  }
}
