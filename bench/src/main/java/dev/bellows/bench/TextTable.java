package dev.bellows.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Rows of text in aligned columns. */
public final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final IntPredicate rightAligned;

  public TextTable(IntPredicate rightAligned) {
    this.rightAligned = rightAligned;
  }

  /** Every row has as many cells as the first. */
  public void add(List<String> row) {
    rows.add(row);
  }

  public void print(PrintStream out) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], width(row.get(column)));
      }
    }
    rows.forEach(row -> out.println(line(row, widths)));
  }

  private String line(List<String> row, int[] widths) {
    List<String> cells = new ArrayList<>();
    for (int column = 0; column < widths.length; column++) {
      String cell = row.get(column);
      String padding = " ".repeat(widths[column] - width(cell));
      if (rightAligned.test(column)) {
        cells.add(padding + cell);
      } else {
        cells.add(column == widths.length - 1 ? cell : cell + padding);
      }
    }
    return String.join("  ", cells);
  }

  private static int width(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
