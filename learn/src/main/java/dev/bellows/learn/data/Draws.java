package dev.bellows.learn.data;

/** Random numbers that are functions of keys, so that no order of work changes them. */
public final class Draws {
  static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private Draws() {}

  /** SplitMix64's output for a step of a seed's sequence. */
  public static long of(long seed, long step) {
    long word = seed + (step + 1) * GOLDEN;
    word = (word ^ word >>> 30) * 0xBF58476D1CE4E5B9L;
    word = (word ^ word >>> 27) * 0x94D049BB133111EBL;
    return word ^ word >>> 31;
  }

  /** A key, shifted right by one, is below this with the given chance. */
  public static long limitFor(double chance) {
    return (long) (chance * 0x1p63);
  }

  /** A share of some numbers, and at least one, in ascending order. */
  public static int[] shareOf(int[] numbers, double share, long seed) {
    if (share >= 1 || numbers.length == 0) {
      return numbers;
    }
    int[] chosen = new int[Math.max(1, (int) (share * numbers.length))];
    for (int i = 0, taken = 0; taken < chosen.length; i++) {
      if (Math.floorMod(of(seed, i), numbers.length - i) < chosen.length - taken) {
        chosen[taken++] = numbers[i];
      }
    }
    return chosen;
  }
}
