package dev.bellows.bench.learn;

import java.io.IOException;
import java.util.Locale;

/** The data sets on which boosted trees are timed. A class count of 1 is a regression. */
public enum TreeCase {
  TALL(2_000_000, 28, 2, 8, 100),
  WIDE(50_000, 1000, 1, 6, 50),
  SPARSE(500_000, 20_000, 2, 8, 100),
  MULTICLASS(300_000, 50, 8, 6, 40),
  SMALL(10_000, 20, 2, 6, 100),
  FASHION(60_000, 784, 10, 6, 10);

  private static final int WORDS_IN_A_ROW = 50;

  final int classes;
  final int depth;
  final int rounds;
  private final int rows;
  private final int width;

  TreeCase(int rows, int width, int classes, int depth, int rounds) {
    this.rows = rows;
    this.width = width;
    this.classes = classes;
    this.depth = depth;
    this.rounds = rounds;
  }

  Matrix make(double scale, boolean heldOut) throws IOException {
    int count = (int) Math.max(100, scale * (heldOut ? Math.max(50_000, rows / 4) : rows));
    return switch (this) {
      case FASHION -> FashionMnist.read(heldOut);
      case SPARSE -> Synthetic.sparse(count, width, WORDS_IN_A_ROW, heldOut ? 2 : 1);
      default -> Synthetic.dense(count, width, classes, heldOut ? 2 : 1);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
