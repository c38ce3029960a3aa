package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;

/**
 * HyperLogLog's registers over a column of hashes, packed as the host packs them: ten of six bits
 * in each word.
 *
 * @param bits how many of a hash's upper bits choose its register
 */
public record Registers(int column, int bits, @Override HostAggregate merger)
    implements MergedByHost {
  private static final int IN_A_WORD = 10;
  private static final int WIDTH = 6;

  /** From the number of words in a buffer. */
  public static int bitsFor(int words) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(words * IN_A_WORD);
  }

  @Override
  public State open(TaskScope scope) {
    return new WordsState(bufferTypes()) {
      @Override
      void update(Batch batch, int row, int at) {
        if (!batch.columns[column].isNull(row)) {
          long hash = batch.columns[column].values[row];
          int register = (int) (hash >>> (Long.SIZE - bits));
          long rank = Long.numberOfLeadingZeros(hash << bits | 1L << (bits - 1)) + 1L;
          int word = at + register / IN_A_WORD;
          int shift = WIDTH * (register % IN_A_WORD);
          words[word] += Math.max(0, rank - (words[word] >>> shift & ((1 << WIDTH) - 1))) << shift;
        }
      }
    };
  }
}
