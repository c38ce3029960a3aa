package dev.bellows.engine.join;

import dev.bellows.engine.block.Range;
import dev.bellows.engine.compute.Condition;
import dev.bellows.engine.compute.Selection;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Comparisons;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The keys of one side of a join, in brief, for dropping rows of the other side early. It passes
 * every key that it was built from. Dense integers get an exact bitmap; other keys a Bloom filter
 * that sets three bits of one word.
 */
public final class KeyFilter implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long ALWAYS_BITMAP_BITS = 1 << 23;
  private static final long MAX_BITMAP_BITS = 1 << 27;
  private static final int BITMAP_BITS_FOR_A_KEY = 256;
  private static final int BLOOM_BITS_FOR_A_KEY = 16;

  private final long minimum;
  private final long maximum;
  private final boolean isBitmap;
  private final long[] words;

  /** The batches have one column, and {@code keys} opens them afresh each time. */
  public KeyFilter(Supplier<Operator> keys, Type type, long rows) {
    Range range = type == Type.INT32 || type == Type.INT64 ? rangeOf(keys.get()) : Range.EMPTY;
    minimum = range.minimum();
    maximum = range.maximum();
    isBitmap =
        range.spansAtMost(
            Math.min(MAX_BITMAP_BITS, Math.max(ALWAYS_BITMAP_BITS, BITMAP_BITS_FOR_A_KEY * rows)));
    long bits =
        isBitmap ? maximum - minimum + 1 : Long.highestOneBit(BLOOM_BITS_FOR_A_KEY * rows * 3 / 2);
    // A bitmap ends with a word of zeros, where keys outside its range are looked up.
    words = new long[(int) (isBitmap ? (bits + 127) / 64 : Math.max(1, bits / 64))];
    KeyHasher hasher = new KeyHasher();
    Operator batches = keys.get();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      add(batch, hasher);
    }
  }

  /** Empty where the keys are not integers, or there are none. */
  public Optional<Range> range() {
    return minimum <= maximum ? Optional.of(new Range(minimum, maximum)) : Optional.empty();
  }

  public Condition on(int column) {
    KeyHasher hasher = new KeyHasher();
    int[] ordinals = {column};
    return new Condition() {
      @Override
      public int select(Selection selection, int[] kept) {
        Batch keys = selection.toBatch(ordinals);
        return isBitmap
            ? selectInBitmap(keys.columns[0].values, keys.rows, kept)
            : selectInBloom(hasher.hash(keys), keys.rows, kept);
      }

      @Override
      public boolean isOptional() {
        return true;
      }
    };
  }

  private void add(Batch keys, KeyHasher hasher) {
    Column column = keys.columns[0];
    long[] hashes = isBitmap ? column.values : hasher.hash(keys);
    for (int row = 0; row < keys.rows; row++) {
      if (column.isNull(row)) {
        continue;
      }
      if (isBitmap) {
        long offset = column.values[row] - minimum;
        words[(int) (offset >>> 6)] |= 1L << offset;
      } else {
        words[bloomWord(hashes[row])] |= bloomBits(hashes[row]);
      }
    }
  }

  private int selectInBitmap(long[] keys, int rows, int[] kept) {
    long outside = 64L * (words.length - 1);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      long offset = Math.min((keys[row] - minimum) & Long.MAX_VALUE, outside);
      kept[count] = row;
      count += (int) (words[(int) (offset >>> 6)] >>> offset) & 1;
    }
    return count;
  }

  private int selectInBloom(long[] hashes, int rows, int[] kept) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      kept[count] = row;
      count += (int) Comparisons.equal(bloomBits(hashes[row]) & ~words[bloomWord(hashes[row])], 0);
    }
    return count;
  }

  private int bloomWord(long hash) {
    return (int) (hash >>> 40) & (words.length - 1);
  }

  private static long bloomBits(long hash) {
    return 1L << (hash >>> 22) | 1L << (hash >>> 28) | 1L << (hash >>> 34);
  }

  private static Range rangeOf(Operator keys) {
    Range range = Range.EMPTY;
    for (Batch batch = keys.next(); batch != null; batch = keys.next()) {
      range = range.union(Range.of(batch.columns[0], batch.rows));
    }
    return range;
  }
}
