package dev.bellows.bench.result;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How closely an answer must match stock Spark's. */
public enum Comparison {
  /** The same types, and the same text in every cell, but for the last digits of a double. */
  EXACT,
  /** For an engine that divides in floating point, where Spark rounds to six decimal places. */
  APPROXIMATE;

  private static final double ABSOLUTE_TOLERANCE = 1e-6;
  private static final double RELATIVE_TOLERANCE = 1e-12;

  /**
   * Describes the first difference, if there is one. Rows must come in the same order, except among
   * those that tie on the sort columns. A LIMIT must keep the same rows, even where it cuts a tie.
   */
  public Optional<String> difference(Answer expected, Answer actual, List<String> sortColumns) {
    if (this == EXACT && !expected.types().equals(actual.types())) {
      return Optional.of("types are " + actual.types() + ", not " + expected.types());
    }
    int rows = expected.rows().size();
    if (actual.rows().size() != rows) {
      return Optional.of("has " + actual.rows().size() + " rows, not " + rows);
    }
    List<Integer> keys = sortColumns.stream().map(expected.columns()::indexOf).toList();
    List<List<String>> unmatchedTies = new ArrayList<>();
    for (int index = 0; index < rows; index++) {
      if (unmatchedTies.isEmpty()) {
        unmatchedTies.addAll(tiesFrom(index, expected.rows(), keys));
      }
      List<String> row = actual.rows().get(index);
      if (!removeMatch(unmatchedTies, row, expected.types())) {
        return Optional.of("row " + (index + 1) + " is " + row + ", not " + unmatchedTies.get(0));
      }
    }
    return Optional.empty();
  }

  private static List<List<String>> tiesFrom(
      int start, List<List<String>> rows, List<Integer> keys) {
    List<String> first = rows.get(start);
    return rows.subList(start, rows.size()).stream()
        .takeWhile(row -> keys.stream().allMatch(key -> row.get(key).equals(first.get(key))))
        .toList();
  }

  private boolean removeMatch(List<List<String>> candidates, List<String> row, List<String> types) {
    return candidates.stream()
        .filter(candidate -> sameRow(candidate, row, types))
        .findFirst()
        .map(candidates::remove)
        .orElse(false);
  }

  private boolean sameRow(List<String> expected, List<String> actual, List<String> types) {
    return expected.size() == actual.size()
        && IntStream.range(0, expected.size())
            .allMatch(
                column -> sameCell(expected.get(column), actual.get(column), types.get(column)));
  }

  /** Spark leaves open the order in which doubles are summed. */
  private boolean sameCell(String expected, String actual, String type) {
    return expected.equals(actual)
        || ((this == APPROXIMATE || type.equals("DOUBLE"))
            && closeNumbers(expected, actual, this == APPROXIMATE ? ABSOLUTE_TOLERANCE : 0));
  }

  private static boolean closeNumbers(String expected, String actual, double slack) {
    try {
      double wanted = Double.parseDouble(expected);
      return Math.abs(Double.parseDouble(actual) - wanted)
          <= slack + RELATIVE_TOLERANCE * Math.abs(wanted);
    } catch (NumberFormatException notNumbers) {
      return false;
    }
  }
}
