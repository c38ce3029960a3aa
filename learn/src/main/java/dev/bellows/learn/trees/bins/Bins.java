package dev.bellows.learn.trees.bins;

import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Ints;
import java.util.Arrays;

/** One member's rows as bins: by row for histograms, and again by column for parting them. */
public final class Bins {

  private static final int MAX_ROWS = Integer.MAX_VALUE / TreeWork.PANEL_COLUMNS - 1;

  public final Layout layout;
  public final TreeWork.Rows rows;
  public final byte[][] dense;

  /** The sparse columns' entries again, as rows: those of a bin start at {@code binStarts[bin]}. */
  public final int[] rowsByBin;

  public final int[] binStarts;

  private final BinSearch[] searches;
  private final Ints entries = new Ints();

  // One block's entries, as they are found.
  private final Ints foundRows = new Ints();
  private final Ints foundBins = new Ints();

  public Bins(Layout layout, Iterable<Examples> data, int count) {
    if (count >= MAX_ROWS) {
      throw new BadInputException("One worker cannot hold " + count + " rows; use more workers.");
    }
    this.layout = layout;
    searches =
        layout.columns.stream()
            .limit(layout.denseColumns)
            .map(BinSearch::new)
            .toArray(BinSearch[]::new);
    dense = new byte[layout.denseColumns][count];
    int[] starts = new int[layout.denseColumns == layout.columns.size() ? 0 : count + 1];
    byte[][] panels =
        new byte[layout.panels()][TreeWork.PANEL_START + count * TreeWork.PANEL_COLUMNS];
    int first = 0;
    for (Examples block : data) {
      int end = first + block.features().rows();
      add(block.features(), first);
      interleave(panels, first, end);
      if (starts.length > 0) {
        listEntries(starts, first, end);
      }
      first = end;
    }
    rows =
        new TreeWork.Rows(
            count,
            layout.denseColumns,
            panels,
            starts,
            entries.release(),
            layout.firstBins,
            layout.usualBins);
    binStarts = new int[starts.length == 0 ? 0 : layout.bins() + 2];
    rowsByBin = new int[rows.entries().length];
    transpose();
  }

  /** For a sparse column, counted from its first. */
  public int binOf(int row, int column) {
    int[] all = rows.entries();
    int end = rows.starts()[row + 1];
    int place = Arrays.binarySearch(all, rows.starts()[row], end, layout.firstBins[column]);
    place = place < 0 ? -place - 1 : place;
    return place < end && all[place] < layout.firstBins[column + 1]
        ? all[place] - layout.firstBins[column]
        : layout.usualBins[column];
  }

  private void add(Features features, int first) {
    for (int column = 0; column < dense.length && !features.isDense(); column++) {
      Arrays.fill(dense[column], first, first + features.rows(), (byte) layout.usualBins[column]);
    }
    features.forEachRun(
        0,
        features.rows(),
        (feature, row, count, at) -> {
          int column = layout.columnOf[feature];
          if (column >= dense.length) {
            addSparse(features, column, row, count, at);
          } else if (column >= 0) {
            searches[column].find(
                features.values(), at, features.width(), dense[column], first + row, count);
          }
        });
  }

  private void addSparse(Features features, int column, int row, int count, int at) {
    Cuts cuts = layout.columns.get(column);
    for (int i = 0; i < count; i++) {
      float value = features.values()[at + i * features.width()];
      int bin = value == features.absent() ? layout.usualBins[column] : cuts.binOf(value);
      if (bin != layout.usualBins[column]) {
        foundRows.add(row + i);
        foundBins.add(layout.firstBins[column] + bin);
      }
    }
  }

  private void interleave(byte[][] panels, int first, int end) {
    for (int column = 0; column < dense.length; column++) {
      byte[] panel = panels[column / TreeWork.PANEL_COLUMNS];
      byte[] bins = dense[column];
      int start = TreeWork.PANEL_START + column % TreeWork.PANEL_COLUMNS;
      for (int row = first; row < end; row++) {
        panel[start + row * TreeWork.PANEL_COLUMNS] = bins[row];
      }
    }
  }

  /** A stable sort by row, which leaves each row's bins ascending. */
  private void listEntries(int[] starts, int first, int end) {
    int[] next = new int[end - first + 1];
    for (int i = 0; i < foundRows.size(); i++) {
      next[foundRows.get(i) + 1]++;
    }
    for (int row = first; row < end; row++) {
      next[row - first + 1] += next[row - first];
      starts[row + 1] = starts[first] + next[row - first + 1];
    }
    int[] sorted = new int[foundRows.size()];
    for (int i = 0; i < sorted.length; i++) {
      sorted[next[foundRows.get(i)]++] = foundBins.get(i);
    }
    for (int bin : sorted) {
      entries.add(bin);
    }
    foundRows.clear();
    foundBins.clear();
  }

  private void transpose() {
    int[] all = rows.entries();
    for (int bin : all) {
      binStarts[bin + 2]++;
    }
    for (int bin = 1; bin < binStarts.length; bin++) {
      binStarts[bin] += binStarts[bin - 1];
    }
    for (int row = 0; row < rows.starts().length - 1; row++) {
      for (int at = rows.starts()[row]; at < rows.starts()[row + 1]; at++) {
        rowsByBin[binStarts[all[at] + 1]++] = row;
      }
    }
  }
}
