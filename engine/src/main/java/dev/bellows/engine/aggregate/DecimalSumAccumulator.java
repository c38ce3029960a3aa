package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Sums in one word for as long as it can. What does not fit is carried beside it. */
final class DecimalSumAccumulator extends Accumulator {
  private static final int CARRY_BYTES = 80;

  private final Reduction reduction;
  private final BigInteger bound;
  private final boolean checksRunningTotals;
  private final BitSet overflowed = new BitSet();
  private final Map<Integer, BigInteger> carried = new HashMap<>();

  /** Set once a total is within a word of the bound, when any row might take it across. */
  private boolean nearBound;

  DecimalSumAccumulator(Reduction reduction, boolean keyed) {
    this.reduction = reduction;
    bound = BigInteger.TEN.pow(reduction.precision());
    checksRunningTotals = keyed;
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
        row = WordAccumulator.sumUntilOverflow(words, input.values, groups, row, batch.rows);
      }
      if (row < batch.rows) {
        addWide(groups[row], input.bigInteger(row));
      }
    }
  }

  private void addWide(int group, BigInteger value) {
    BigInteger total = total(group).add(value);
    boolean fitsWord = total.bitLength() < 64;
    words[group] = fitsWord ? total.longValue() : 0;
    if (fitsWord) {
      carried.remove(group);
    } else {
      carried.put(group, total);
    }
    if (checksRunningTotals && total.bitLength() >= bound.bitLength() - 2) {
      nearBound = true;
      if (total.abs().compareTo(bound) >= 0) {
        overflowed.set(group);
      }
    }
  }

  private BigInteger total(int group) {
    return carried.getOrDefault(group, BigInteger.ZERO).add(BigInteger.valueOf(words[group]));
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + 2L * CARRY_BYTES * carried.size();
  }

  @Override
  Column result(int groups) {
    if (carried.isEmpty() && overflowed.isEmpty() && reduction.type() == Type.WIDE_DECIMAL) {
      return Column.ofWideDecimals(words, null, null);
    }
    ColumnBuilder totals = new ColumnBuilder(reduction.type());
    for (int group = 0; group < groups; group++) {
      BigInteger total = total(group);
      if (overflowed.get(group) || total.abs().compareTo(bound) >= 0) {
        totals.appendNull();
      } else {
        totals.appendWide(total);
      }
    }
    return totals.view();
  }
}
