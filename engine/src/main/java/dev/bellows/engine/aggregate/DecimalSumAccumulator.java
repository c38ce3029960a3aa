package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.decimal.Wide;
import dev.bellows.kernel.device.Reduction;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Sums in one word for as long as it can. What does not fit is carried beside it, in three. */
final class DecimalSumAccumulator extends Accumulator {
  private static final int CARRY_WORDS = 3;

  private final Reduction reduction;
  private final BigInteger bound;

  /** A carry whose middle word is smaller than this is far below the bound, with any word added. */
  private final long safeMiddle;

  private final boolean keyed;
  private final BitSet overflowed = new BitSet();

  /** For each group: [low][middle][top]. Empty until something is carried. */
  private long[] carried = {};

  /** Set once a total is near the bound, when any row might take it across. */
  private boolean nearBound;

  DecimalSumAccumulator(Reduction reduction, boolean keyed) {
    this.reduction = reduction;
    this.keyed = keyed;
    bound = BigInteger.TEN.pow(reduction.precision());
    safeMiddle = bound.shiftRight(Long.SIZE).longValue() - 2;
  }

  @Override
  void add(Batch batch, int[] groups) {
    Column input = batch.columns[reduction.column()];
    if (input.nulls != null && reduction.kind() == Reduction.Kind.SUM_DECIMAL_TOTALS) {
      for (int row = 0; row < batch.rows; row++) {
        if (input.nulls[row]) {
          overflowed.set(groups[row]);
        }
      }
    }
    for (int row = 0; row < batch.rows; row++) {
      if (input.high == null && !nearBound) {
        row =
            WordAccumulator.sumUntilOverflow(
                words, input.values, keyed ? groups : null, row, batch.rows);
      }
      if (row < batch.rows) {
        carry(groups[row], input.highWord(row), input.values[row]);
        checkRunningTotal(groups[row]);
      }
    }
  }

  /** Also moves the group's word into the carry, so that it has room again. */
  private void carry(int group, long high, long low) {
    if (carried.length < CARRY_WORDS * words.length) {
      carried = Arrays.copyOf(carried, CARRY_WORDS * words.length);
    }
    addToCarry(CARRY_WORDS * group, high, low);
    if (words[group] != 0) {
      addToCarry(CARRY_WORDS * group, words[group] >> 63, words[group]);
      words[group] = 0;
    }
  }

  private void addToCarry(int at, long high, long low) {
    long first = carried[at] + low;
    long second = carried[at + 1] + high + Wide.carryOf(carried[at], low, first);
    carried[at + 2] += (high >> 63) + Wide.carryOf(carried[at + 1], high, second);
    carried[at + 1] = second;
    carried[at] = first;
  }

  private void checkRunningTotal(int group) {
    if (keyed && reduction.checksEachStep() && !isSafe(group)) {
      nearBound = true;
      overflowed.set(group, overflowed.get(group) || exceeds(group));
    }
  }

  private boolean isSafe(int group) {
    long middle = carried[CARRY_WORDS * group + 1];
    return carried[CARRY_WORDS * group + 2] == middle >> 63
        && (middle ^ (middle >> 63)) < safeMiddle;
  }

  private boolean exceeds(int group) {
    ByteBuffer digits = ByteBuffer.allocate(CARRY_WORDS * Long.BYTES);
    for (int word = CARRY_WORDS - 1; word >= 0; word--) {
      digits.putLong(carried[CARRY_WORDS * group + word]);
    }
    return new BigInteger(digits.array()).abs().compareTo(bound) >= 0;
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + 8L * carried.length;
  }

  @Override
  Column result(int groups) {
    if (carried.length == 0 && overflowed.isEmpty() && reduction.type() == Type.WIDE_DECIMAL) {
      return Column.ofWideDecimals(words, null, null);
    }
    ColumnBuilder totals = new ColumnBuilder(reduction.type());
    for (int group = 0; group < groups; group++) {
      carry(group, 0, 0);
      if (overflowed.get(group) || (!isSafe(group) && exceeds(group))) {
        totals.appendNull();
      } else {
        totals.appendWide(carried[CARRY_WORDS * group + 1], carried[CARRY_WORDS * group]);
      }
    }
    return totals.view();
  }
}
