package dev.bellows.learn.data;

import java.util.Arrays;

/** A list of integers that grows. */
public final class Ints {
  private static final int MAX_SIZE = Integer.MAX_VALUE - 16;

  private int[] values = new int[4];
  private int size;

  public void add(int value) {
    if (size == values.length) {
      if (size == MAX_SIZE) {
        throw new BadInputException("One worker cannot hold over 2^31 values; use more workers.");
      }
      values = Arrays.copyOf(values, (int) Math.min(MAX_SIZE, 2L * size));
    }
    values[size++] = value;
  }

  public int get(int index) {
    return values[index];
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public int[] toArray() {
    return Arrays.copyOf(values, size);
  }

  /** Gives the integers, and empties the list and its memory. */
  public int[] release() {
    int[] all = toArray();
    values = new int[4];
    size = 0;
    return all;
  }
}
