package dev.bellows.kernel.column;

/** The rows of a column's least and greatest values; -1 if all are null. */
public record Extremes(int least, int greatest) {
  public static Extremes of(Column column, int rows) {
    int first = 0;
    while (first < rows && column.isNull(first)) {
      first++;
    }
    if (first == rows) {
      return new Extremes(-1, -1);
    }
    boolean integers =
        column.type != Type.BYTES && !column.type.isFloating() && column.high == null;
    long[] words = column.values;
    int least = first;
    int greatest = first;
    for (int row = first + 1; row < rows; row++) {
      if (column.isNull(row)) {
        continue;
      }
      if (integers ? words[row] < words[least] : column.compare(row, column, least) < 0) {
        least = row;
      } else if (integers
          ? words[row] > words[greatest]
          : column.compare(row, column, greatest) > 0) {
        greatest = row;
      }
    }
    return new Extremes(least, greatest);
  }
}
