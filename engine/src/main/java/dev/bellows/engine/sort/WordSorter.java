package dev.bellows.engine.sort;

import dev.bellows.engine.task.Operators;

/** A stable sort of rows by a signed word that each carries. */
final class WordSorter {
  private static final int INSERTION_LIMIT = 48;
  private static final int DIGIT_BITS = 8;

  final long[] words;
  final int[] rows;
  private final long[] spareWords;
  private final int[] spareRows;

  WordSorter(int count) {
    words = new long[count];
    rows = Operators.firstOrdinals(count);
    spareWords = new long[count];
    spareRows = new int[count];
  }

  /** Splits on the highest bits that differ, so each level's parts soon fit the cache. */
  void sort(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      insertionSort(from, to);
      return;
    }
    long minimum = words[from];
    long maximum = words[from];
    boolean sorted = true;
    for (int i = from + 1; i < to; i++) {
      sorted &= words[i - 1] <= words[i];
      minimum = Math.min(minimum, words[i]);
      maximum = Math.max(maximum, words[i]);
    }
    if (sorted) {
      return;
    }
    int shift = Math.max(0, 64 - DIGIT_BITS - Long.numberOfLeadingZeros(maximum - minimum));
    int[] ends = distribute(from, to, minimum, shift);
    for (int digit = 0, start = from; shift > 0 && start < to; start = ends[digit++]) {
      sort(start, ends[digit]);
    }
  }

  /** Returns where each digit's rows end. */
  private int[] distribute(int from, int to, long minimum, int shift) {
    int[] next = new int[(1 << DIGIT_BITS) + 1];
    next[0] = from;
    for (int i = from; i < to; i++) {
      next[(int) ((words[i] - minimum) >>> shift) + 1]++;
    }
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int i = from; i < to; i++) {
      int target = next[(int) ((words[i] - minimum) >>> shift)]++;
      spareWords[target] = words[i];
      spareRows[target] = rows[i];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
    return next;
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
        rows[at] = rows[at - 1];
      }
      words[at] = word;
      rows[at] = row;
    }
  }
}
