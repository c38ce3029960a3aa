package dev.bellows.engine.join;

/** What a join gives, said so that either side may be the one that is hashed. */
public enum JoinKind {
  INNER(true, Keep.NONE, Keep.NONE),
  LEFT_OUTER(true, Keep.UNMATCHED, Keep.NONE),
  RIGHT_OUTER(true, Keep.NONE, Keep.UNMATCHED),
  FULL_OUTER(true, Keep.UNMATCHED, Keep.UNMATCHED),
  LEFT_SEMI(false, Keep.MATCHED, Keep.NONE),
  LEFT_ANTI(false, Keep.UNMATCHED, Keep.NONE),
  /** NOT IN, where a null on either side might be equal. The right side must be the hashed one. */
  NULL_AWARE_ANTI(false, Keep.UNMATCHED, Keep.NONE),
  /** Every left row, with a column that says whether it has a match. */
  EXISTENCE(false, Keep.ALL, Keep.NONE);

  /** Which of a side's rows come out by themselves, with nulls for the other side. */
  public enum Keep {
    NONE,
    MATCHED,
    UNMATCHED,
    ALL;

    boolean keeps(boolean matched) {
      return this == ALL || this == (matched ? MATCHED : UNMATCHED);
    }
  }

  public final boolean givesPairs;
  private final Keep left;
  private final Keep right;

  JoinKind(boolean givesPairs, Keep left, Keep right) {
    this.givesPairs = givesPairs;
    this.left = left;
    this.right = right;
  }

  public Keep keep(boolean leftSide) {
    return leftSide ? left : right;
  }
}
