package dev.bellows.learn.hdbscan;

import java.util.stream.IntStream;

/** Disjoint sets of the numbers below some count. */
final class Sets {
  private final int[] parents;

  Sets(int count) {
    parents = IntStream.range(0, count).toArray();
  }

  int find(int member) {
    int at = member;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Gives the joined set's name, which is the lesser of the two, or -1 if they were one. */
  int join(int one, int other) {
    int first = find(one);
    int second = find(other);
    parents[Math.max(first, second)] = Math.min(first, second);
    return first == second ? -1 : Math.min(first, second);
  }
}
